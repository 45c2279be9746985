import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import { readSweep, sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { pointsOf, sweep } from '../../lab/sweep/sweep.ts';
import type { Backend } from '../../simulation/backend.ts';
import { writeError } from './output-file.ts';
import { printStderr } from './output.ts';
import { progressPath } from './progress-file.ts';
import { withProgress } from './progress.ts';

/** Saving takes longer as the rows grow, so saves are spaced to take at most this fraction of the time. */
const MAX_SAVING_FRACTION = 0.05;

/**
 * Fills in the result's rows, resuming from the progress file of an interrupted run of the same job. With `out`, that
 * file is kept up to date beside it. Without, it is written to the working folder on an early exit. It is deleted
 * only after `finish` has delivered the result.
 */
export async function sweepResumably(
  backend: Backend,
  result: SweepResult,
  out: string | undefined,
  finish: () => Promise<void>,
): Promise<void> {
  const { plan, rows, shard } = result;
  const path = progressPath(result, out ?? 'halftwist-sweep');
  const total = pointsOf(plan).length;
  if (existsSync(path)) {
    try {
      rows.push(...readSweep(JSON.parse(readFileSync(path, 'utf8'))).rows);
      printStderr(`Resuming from ${path}, which holds ${rows.length} of the ${total} values.`);
    } catch (error) {
      printStderr(`warning: ${path}: ${messageOf(error)}. Starting from the first value.`);
    }
  }
  let savedRows = rows.length;
  /** Returns the error if the save fails. The file of the last save then stays as it was. */
  const save = (): Error | undefined => {
    const finished = rows.slice(0, total);
    if (finished.length === savedRows) return undefined;
    try {
      writeFileSync(`${path}.partial`, JSON.stringify(sweepDocument({ ...result, rows: finished }, true)));
      renameSync(`${path}.partial`, path);
      savedRows = finished.length;
      return undefined;
    } catch (error) {
      if (existsSync(`${path}.partial`)) rmSync(`${path}.partial`);
      return writeError(path, error);
    }
  };
  const saveOnExit = (): void => {
    const failure = save();
    if (failure) printStderr(`\nwarning: the finished values could not all be kept. ${failure.message}`);
    if (savedRows === 0) return;
    const kept = failure ? `${savedRows} of them` : 'The finished values';
    printStderr(`\n${kept} are kept in ${path}. Run the same command to resume.`);
  };

  process.once('exit', saveOnExit);
  await withProgress(`Sweeping on ${backend.adapter}`, async (onProgress) => {
    let nextSave = 0;
    let hasWarned = false;
    for await (const row of sweep(backend, plan, { onProgress }, { shard, first: rows.length })) {
      rows.push(row);
      const now = performance.now();
      if (out === undefined || now < nextSave) continue;
      const failure = save();
      // Stopping would lose the finished values, and space may be freed before the end.
      if (failure && !hasWarned)
        printStderr(
          `\nwarning: ${failure.message}. The sweep goes on; make space for its result before it ends.`,
        );
      hasWarned ||= failure !== undefined;
      nextSave = now + (performance.now() - now) / MAX_SAVING_FRACTION;
    }
  });
  await finish();
  process.off('exit', saveOnExit);
  rmSync(path, { force: true });
}
