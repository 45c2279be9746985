import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { version } from '../../../package.json';
import { messageOf } from '../../core/errors.ts';
import { readSweep, sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { sweep } from '../../lab/sweep/sweep.ts';
import type { Backend } from '../../simulation/backend.ts';
import { printStderr } from './output.ts';
import { withProgress } from './progress.ts';

/** Saving takes longer as the rows grow, so saves are spaced to take at most this fraction of the time. */
const MAX_SAVING_FRACTION = 0.05;

/** The name includes a hash of the whole job, so that no other job resumes from the file or overwrites it. */
function progressPath({ backend, adapter, shard, plan }: SweepResult, prefix = 'halftwist-sweep'): string {
  const job = createHash('sha256')
    .update(JSON.stringify([version, backend, adapter, shard, plan]))
    .digest('hex');
  return `${prefix}.${job.slice(0, 12)}.progress`;
}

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
  const path = progressPath(result, out);
  if (existsSync(path)) {
    try {
      rows.push(...readSweep(JSON.parse(readFileSync(path, 'utf8'))).rows);
      printStderr(`Resuming from ${path}, which holds ${rows.length} of the ${plan.values.length} values.`);
    } catch (error) {
      printStderr(`warning: ${path}: ${messageOf(error)}. Starting from the first value.`);
    }
  }
  const save = (): void => {
    writeFileSync(
      `${path}.partial`,
      JSON.stringify(sweepDocument({ ...result, rows: rows.slice(0, plan.values.length) }, true)),
    );
    renameSync(`${path}.partial`, path);
  };
  const saveOnExit = (): void => {
    if (rows.length === 0) return;
    try {
      save();
      printStderr(`\nThe finished values are kept in ${path}. Run the same command to resume.`);
    } catch (error) {
      printStderr(`\nwarning: the finished values could not be kept: ${messageOf(error)}`);
    }
  };

  process.once('exit', saveOnExit);
  await withProgress(`Sweeping on ${backend.adapter}`, async (onProgress) => {
    let nextSave = 0;
    for await (const row of sweep(backend, plan, { onProgress }, { shard, first: rows.length })) {
      rows.push(row);
      const now = performance.now();
      if (out === undefined || now < nextSave) continue;
      save();
      nextSave = now + (performance.now() - now) / MAX_SAVING_FRACTION;
    }
  });
  await finish();
  process.off('exit', saveOnExit);
  rmSync(path, { force: true });
}
