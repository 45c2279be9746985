import { EXPORT_FORMATS } from '../io/export.ts';
import { provenanceOf } from '../io/provenance.ts';
import { resultSourceOf } from '../io/result-header.ts';
import { presentStateTable } from '../io/write/present.ts';
import type { FileChunk } from '../io/write/table.ts';
import { accuracyCountsOf } from '../simulation/accuracy/diagnose.ts';
import type { Backend } from '../simulation/backend.ts';
import { readBlocks } from '../simulation/blocks.ts';
import type { Simulation } from '../simulation/simulation.ts';

export { EXPORT_FORMATS };

/** The file that `run --out` writes of this state. */
export async function* stateChunks(
  simulation: Simulation,
  backend: Backend,
  extension: string,
): AsyncGenerator<FileChunk> {
  const { scene, count, steps, time } = simulation;
  const details = { steps, time, ...(await accuracyCountsOf(simulation)) };
  yield* EXPORT_FORMATS[extension]!.chunks(
    await presentStateTable({ scene, count, blocks: () => readBlocks(simulation) }),
    await provenanceOf(resultSourceOf(backend), scene, details),
  );
}
