import { bodySize, isEmitter, resized } from '../../scene/bodies/index.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import { cellsOfBodies } from './cells.ts';
import { particleAttributes, stateTable, type ParticleSource } from './state.ts';
import type { ExportTable, RowGroup } from './table.ts';

/** The number of particles that are present in each body. */
async function presentCounts(state: ParticleSource): Promise<number[]> {
  const sizes = state.scene.bodies.map(bodySize);
  const counts = [...sizes];
  let [bodyIndex, end] = [-1, 0];
  for await (const { firstId, absent } of state.blocks())
    for (const [row, flag] of absent!.entries()) {
      while (firstId + row >= end) end += sizes[++bodyIndex]!;
      counts[bodyIndex]! -= flag;
    }
  return counts;
}

function presentRows({ scene }: ParticleSource, block: Snapshot): RowGroup {
  const absent = block.absent!;
  const attributes = particleAttributes(scene, block).map((attribute) => {
    const width = attribute.components?.length ?? 1;
    return { ...attribute, values: attribute.values.filter((_, at) => !absent[Math.floor(at / width)]) };
  });
  return { rows: absent.reduce((rows, flag) => rows - flag, block.count), attributes };
}

/** A state's table without the particles that emitters have yet to give birth to. With an emitter it reads the state once more. */
export async function presentStateTable(state: ParticleSource): Promise<ExportTable> {
  const { bodies } = state.scene;
  if (state.count === 0 || !bodies.some(isEmitter)) return stateTable(state);
  const counts = await presentCounts(state);
  const rows = counts.reduce((sum, count) => sum + count);
  return {
    rows,
    cells: cellsOfBodies(bodies.map((body, index) => resized(body, counts[index]!))),
    async *rowGroups(): AsyncGenerator<RowGroup> {
      for await (const block of state.blocks()) {
        const group = presentRows(state, block);
        // A table without rows still has a group, for its header.
        if (group.rows > 0 || (rows === 0 && block.firstId === 0)) yield group;
      }
    },
  };
}
