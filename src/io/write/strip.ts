import { InputError } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';
import { quads } from './cells.ts';
import type { ExportTable } from './table.ts';

/** The mesh's vertices around the strip, and across its width. */
const [ALONG, ACROSS] = [256, 17];

/** The strip as a mesh. The last row of quads joins the first in reverse, so that it has one side and one edge. */
export function stripTable({ forces: { mobius } }: Scene): ExportTable {
  if (!mobius)
    throw new InputError('forces.mobius: found nothing; allowed: a scene that has a strip to write');
  const values = new Float32Array(3 * ALONG * ACROSS);
  for (let row = 0; row < ALONG * ACROSS; row++) {
    const azimuth = (2 * Math.PI * Math.floor(row / ACROSS)) / ALONG;
    const across = mobius.halfWidth * ((2 * (row % ACROSS)) / (ACROSS - 1) - 1);
    const axisDistance = mobius.radius + across * Math.sin(azimuth / 2);
    values.set(
      [axisDistance * Math.cos(azimuth), axisDistance * Math.sin(azimuth), across * Math.cos(azimuth / 2)],
      3 * row,
    );
  }
  const rows = ALONG * ACROSS;
  return {
    rows,
    rowGroups: () => [{ rows, attributes: [{ name: 'position', components: ['x', 'y', 'z'], values }] }],
    cells: [
      quads(ACROSS, ALONG + 1, (across, along) =>
        along < ALONG ? along * ACROSS + across : ACROSS - 1 - across,
      ),
    ],
  };
}
