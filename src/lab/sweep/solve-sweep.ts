import type { TaskOptions } from '../../core/task.ts';
import type { Backend } from '../../simulation/backend.ts';
import { bisectCrossings, solutionOf, type Solution, type Target } from './solve.ts';
import type { SweepPlan, SweepRow } from './sweep.ts';

/** Solves a finished sweep for a target. The rows that it returns are the sweep's and those of the bisections, by value. */
export async function solveSweep(
  backend: Backend,
  plan: SweepPlan,
  swept: readonly SweepRow[],
  target: Target,
  options: TaskOptions,
): Promise<{ solution: Solution; rows: SweepRow[] }> {
  const rows = [...swept];
  for await (const row of bisectCrossings(backend, plan, swept, target, options)) rows.push(row);
  rows.sort((one, other) => one.value - other.value);
  return { solution: solutionOf(rows, target, plan.scene), rows };
}
