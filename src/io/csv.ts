import { FATES } from '../simulation/simulation.ts';
import type { Snapshot } from '../simulation/snapshot.ts';

export function csvHeader(rolls: boolean): string {
  return `id,x,y,z,vx,vy,vz,fate,fate_time,${rolls ? 'qx,qy,qz,qw,' : ''}max_distance,turns\n`;
}

/** The fewest digits that read back as the same f32. */
export function singleText(value: number): string {
  for (let digits = 7; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return String(rounded);
  }
}

/** No cell holds users' text, so nothing needs quoting. */
export function csvRows(block: Snapshot): string {
  const { firstId, count, position, velocity, fate, fateTime, maxDistance, turns, orientation } = block;
  const text = position instanceof Float32Array ? singleText : String;
  let rows = '';
  for (let row = 0; row < count; row++) {
    const state = [position, velocity].flatMap((vectors) =>
      [0, 1, 2].map((axis) => text(vectors[3 * row + axis]!)),
    );
    const time = Number.isNaN(fateTime[row]) ? '' : text(fateTime[row]!);
    const turned = Array.from(
      orientation?.subarray(4 * row, 4 * row + 4) ?? [],
      (part) => `${Number.isNaN(part) ? '' : text(part)},`,
    ).join('');
    rows += `${firstId + row},${state.join(',')},${FATES[fate[row]!]},${time},${turned}${text(maxDistance[row]!)},${text(turns[row]!)}\n`;
  }
  return rows;
}
