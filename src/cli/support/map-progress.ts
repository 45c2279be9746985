// A map's progress file is a row of pieces. Each has a SHA-256 digest, and then the columns of its outcomes.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import type { MapResult } from '../../io/map-file.ts';
import { mapPieces, runMapPieces } from '../../lab/map/map.ts';
import type { IdRange } from '../../core/ranges.ts';
import type { Backend } from '../../simulation/backend.ts';
import { outcomeEntries, type Outcomes } from '../../simulation/outcomes.ts';
import { writeError } from './output-file.ts';
import { printStderr } from './output.ts';
import { progressPath } from './progress-file.ts';
import { withProgress } from './progress.ts';

const DIGEST_BYTES = 32;

const digestOf = (bytes: Uint8Array): Buffer => createHash('sha256').update(bytes).digest();

/** Views of the bytes of each column within a piece. */
function columnBytes(outcomes: Outcomes, { firstId, count }: IdRange): Uint8Array[] {
  return outcomeEntries(outcomes).map(([, values]) => {
    const { buffer, byteOffset, byteLength } = values.subarray(firstId, firstId + count);
    return new Uint8Array(buffer, byteOffset, byteLength);
  });
}

/** Fills in the pieces up to the first that is cut short or damaged, drops the file's rest, and returns their number. */
function restorePieces(path: string, pieces: readonly IdRange[], outcomes: Outcomes): number {
  const file = readFileSync(path);
  let [restored, offset] = [0, 0];
  for (const piece of pieces) {
    const columns = columnBytes(outcomes, piece);
    const size = columns.reduce((sum, { length }) => sum + length, DIGEST_BYTES);
    const stored = file.subarray(offset, offset + size);
    if (!digestOf(stored.subarray(DIGEST_BYTES)).equals(stored.subarray(0, DIGEST_BYTES))) break;
    offset += DIGEST_BYTES;
    for (const column of columns) column.set(file.subarray(offset, (offset += column.length)));
    restored++;
  }
  truncateSync(path, offset);
  return restored;
}

/**
 * Fills in the result's outcomes, resuming from the progress file of an interrupted run of the same job. That file is
 * kept as `sweepResumably` keeps a sweep's.
 */
export async function mapResumably(
  backend: Backend,
  result: MapResult,
  out: string | undefined,
  finish: () => Promise<void>,
): Promise<void> {
  const { plan, outcomes, shard } = result;
  const path = progressPath(result, out ?? 'halftwist-map');
  const pieces = mapPieces(backend, plan, shard);
  const rowsIn = (count: number): string =>
    `${Math.floor((plan.size * Math.min(count * pieces[0]!.count, outcomes.fate.length)) / outcomes.fate.length)} of the ${plan.size} rows`;
  let finished = existsSync(path) ? restorePieces(path, pieces, outcomes) : 0;
  let saved = finished;
  let failure: Error | undefined;
  if (finished > 0) printStderr(`Resuming from ${path}, which holds ${rowsIn(finished)}.`);

  // After a failure the file may end in part of a piece, so nothing more is added to it.
  const save = (): void => {
    if (failure) return;
    try {
      for (; saved < finished; saved++) {
        const bytes = Buffer.concat(columnBytes(outcomes, pieces[saved]!));
        appendFileSync(path, Buffer.concat([digestOf(bytes), bytes]));
      }
    } catch (error) {
      failure = writeError(path, error);
      printStderr(`\nwarning: the finished rows could not all be kept. ${failure.message}`);
    }
  };
  const saveOnExit = (): void => {
    save();
    if (saved > 0) printStderr(`\n${rowsIn(saved)} are kept in ${path}. Run the same command to resume.`);
  };

  process.once('exit', saveOnExit);
  await withProgress(`Mapping on ${backend.adapter}`, async (onProgress) => {
    for await (finished of runMapPieces(backend, plan, outcomes, { onProgress }, { shard, first: finished }))
      if (out !== undefined && finished < pieces.length) save();
  });
  await finish();
  process.off('exit', saveOnExit);
  rmSync(path, { force: true });
}
