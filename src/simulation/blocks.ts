import { chunks } from '../core/ranges.ts';
import type { Simulation } from './simulation.ts';
import type { Snapshot } from './snapshot.ts';

/** Particles per block. The state hash is chained block by block, so changing this changes every hash. */
const BLOCK_SIZE = 65_536;

/** The whole state in id order, a block at a time, so that host memory stays flat. */
export async function* readBlocks(simulation: Simulation): AsyncGenerator<Snapshot> {
  for (const range of chunks({ firstId: 0, count: simulation.count }, BLOCK_SIZE)) {
    yield await simulation.read(range);
  }
}
