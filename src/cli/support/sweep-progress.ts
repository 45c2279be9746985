import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { version } from '../../../package.json';
import { messageOf } from '../../core/errors.ts';
import { readSweep, sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { sweep } from '../../lab/sweep/sweep.ts';
import type { Backend } from '../../simulation/backend.ts';
import { printStderr, withProgress } from './output.ts';

/** Saving takes longer as the rows grow, and is given no more than this share of the time. */
const MAX_SAVING_FRACTION = 0.05;

/** The name holds a hash of the whole job, so that no other job can take the file up or overwrite it. */
function progressPath({ backend, adapter, shard, plan }: SweepResult, beside = 'halftwist-sweep'): string {
  const job = createHash('sha256')
    .update(JSON.stringify([version, backend, adapter, shard, plan]))
    .digest('hex');
  return `${beside}.${job.slice(0, 12)}.progress`;
}

/**
 * Fills in the result's rows, going on from those that an interrupted run of the same job has kept. They are
 * kept beside the output as they come, or without one in the working folder if the run is cut short.
 * `finish` delivers the result, and only then are they given up.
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
      printStderr(`Going on from ${path}, which holds ${rows.length} of the ${plan.values.length} values.`);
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
  const saveAndSay = (): void => {
    if (rows.length === 0) return;
    try {
      save();
      printStderr(`\nThe finished values are kept in ${path}. Run the same command to go on.`);
    } catch (error) {
      printStderr(`\nwarning: the finished values could not be kept: ${messageOf(error)}`);
    }
  };

  process.once('exit', saveAndSay);
  await withProgress(`Sweeping on ${backend.adapter}`, async (onProgress) => {
    let nextSave = 0;
    for await (const row of sweep(backend, plan, { onProgress }, { shard, first: rows.length })) {
      rows.push(row);
      const began = performance.now();
      if (out === undefined || began < nextSave) continue;
      save();
      nextSave = began + (performance.now() - began) / MAX_SAVING_FRACTION;
    }
  });
  await finish();
  process.off('exit', saveAndSay);
  rmSync(path, { force: true });
}
