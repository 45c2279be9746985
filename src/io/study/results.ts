// What each kind of study finds, as the page holds it and the browser stores it. Files share parts of these schemas.
import * as z from 'zod';
import type { TrustCheck } from '../../lab/convergence.ts';
import type { HistoryRow } from '../../lab/history.ts';
import type { Solution } from '../../lab/sweep/solve.ts';
import type { SweepPoint, SweepRow } from '../../lab/sweep/sweep.ts';
import type { AccuracyCounts } from '../../simulation/accuracy/limits.ts';
import { FATES } from '../../simulation/fates.ts';
import type { Outcomes } from '../../simulation/outcomes.ts';
import { CROSSING_WIDTH } from '../../simulation/section.ts';
import { EXIT_GROUPS } from '../../simulation/statistics.ts';
import type { ResultSource } from '../result-header.ts';
import { tallySchema } from '../sweep-file.ts';
import { targetSchema, type StudyKind } from './study.ts';

interface Findings {
  sweep: {
    /** The rows of the plan's values so far, followed by those that solving added by bisection. */
    rows: SweepRow[];
    solution?: Solution | undefined;
    trust?: (TrustCheck & SweepPoint)[] | undefined;
  };
  map: { outcomes: Outcomes; trust?: TrustCheck | undefined };
  section: AccuracyCounts & {
    parts: Float64Array[];
    /** The simulated time so far, in s. */
    time: number;
  };
  history: { rows: HistoryRow[]; warnings: { message: string }[] };
}

export type Result<Kind extends StudyKind> = Findings[Kind] & Pick<ResultSource, 'backend' | 'adapter'>;

const count = z.int().min(0);
const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
const span = z.object({ from: z.number(), to: z.number() });
export const pointSchema = z.object({ value: z.number(), secondValue: z.number().optional() });

const quantiles = z
  .object({ p10: z.number(), median: z.number(), p90: z.number(), max: z.number() })
  .nullable();
const groupSummary = z.object({
  count,
  fates: z.record(z.enum(FATES), count),
  shares: z.record(z.enum(FATES), estimate),
  flightTime: quantiles,
  landingTime: quantiles,
  maxDistance: quantiles,
  turns: quantiles,
  // The first files have no accuracy counts.
  stepTooLong: count.nullable().default(null),
  roundingLoss: count.nullable().default(null),
  roundingSensitive: z.array(z.enum(FATES)).nullable().default(null),
  events: z.record(z.string(), z.object({ count, ...estimate.shape })).optional(),
});
export const summarySchema = groupSummary.extend({
  exits: z.partialRecord(z.enum(EXIT_GROUPS), groupSummary),
});

export const solutionSchema = targetSchema.extend({
  ranges: z.array(
    span.extend({
      failsBelow: z.number().nullable(),
      failsAbove: z.number().nullable(),
      sure: span.nullable(),
    }),
  ),
  best: z.object({ value: z.number(), lost: estimate }),
  inDoubt: z.array(z.number()).default([]),
});

export const trustSchema = z.object({
  rechecks: z.array(
    z.object({
      exit: z.enum(EXIT_GROUPS).optional(),
      figure: z.string(),
      unit: z.string(),
      before: estimate,
      after: z.number(),
      moved: z.boolean(),
      sameDuration: z.literal(true).optional(),
    }),
  ),
  doubts: z.array(z.string()).default([]),
});
export const sweepTrustSchema = z.array(pointSchema.extend(trustSchema.shape));

const survival = z.object({ ended: count, flying: z.number().min(0).max(1) });
export const historySchema = z.object({
  rows: z
    .array(
      z.object({
        time: z.number().positive(),
        ...survival.partial().shape,
        exits: z.partialRecord(z.enum(EXIT_GROUPS), survival).optional(),
        energyError: z.object({ median: z.number(), p90: z.number(), max: z.number() }).nullable(),
      }),
    )
    .min(1)
    // The figure takes its lines from the first row.
    .refine(
      (rows) =>
        new Set(
          rows.map((row) => [typeof row.ended, typeof row.flying, ...Object.keys(row.exits ?? {})].join()),
        ).size === 1,
    ),
  warnings: z.array(z.looseObject({ message: z.string() })).default([]),
});

const source = z.object({ backend: z.string(), adapter: z.string() });
const RESULT_SCHEMAS = {
  sweep: source.extend({
    rows: z.array(pointSchema.extend({ statistics: tallySchema, summary: summarySchema.optional() })),
    solution: solutionSchema.optional(),
    trust: sweepTrustSchema.optional(),
  }),
  map: source.extend({
    outcomes: z.record(z.string(), z.custom(ArrayBuffer.isView.bind(ArrayBuffer))),
    trust: trustSchema.optional(),
  }),
  section: source.extend({
    parts: z.array(z.instanceof(Float64Array).refine(({ length }) => length % CROSSING_WIDTH === 0)),
    time: z.number(),
    stepTooLong: count,
    roundingLoss: count,
  }),
  history: source.extend(historySchema.shape),
};

export function toStoredResult(result: Result<StudyKind>): object {
  return { version: 1, result };
}

/** Undefined if the entry is missing, damaged or of another version. The study then runs again. */
export function fromStoredResult<Kind extends StudyKind>(
  kind: Kind,
  entry: unknown,
): Result<Kind> | undefined {
  const result: z.ZodType = RESULT_SCHEMAS[kind];
  return z.object({ version: z.literal(1), result }).safeParse(entry).data?.result as
    | Result<Kind>
    | undefined;
}
