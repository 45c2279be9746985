// Says why an ensemble's statistics may be wrong, for the command line, the page, the library and the files.
import { greatest, sum } from 'd3-array';
import { definitionOf } from '../scene/bodies/index.ts';
import { labelOf, type Warning } from '../scene/warnings/remedies.ts';
import type { Scene } from '../scene/schema.ts';
import { accuracyWarnings } from '../simulation/accuracy/warnings.ts';
import { quantileBin } from '../simulation/histogram.ts';
import { ACCURACY_FLAGS, type AccuracyFlag } from '../simulation/outcomes.ts';
import { flightCount, MEASURES, type EnsembleStatistics, type Measure } from '../simulation/statistics.ts';
import { roundingSensitiveFates } from './rounding-sensitivity.ts';
import { overall, QUANTILES, type SummaryByExit } from './statistics.ts';

/** An ensemble that has run. The label tells it from others in the same report, and may be empty. */
export interface LabelledEnsemble {
  label: string;
  scene: () => Scene;
  statistics: EnsembleStatistics;
  /** The summary that a file gave, if the statistics have only its counts. */
  summary?: SummaryByExit | undefined;
}

const FLAG_PHRASES: Record<AccuracyFlag, string> = {
  stepTooLong: 'took a step too long for their field',
  roundingLoss: 'lost motion to single precision',
};

/** A figure's footnote for flights from shards without accuracy counts. */
export const UNCHECKED_NOTE = 'It is unknown whether a step was too long or rounding mattered.';

const list = new Intl.ListFormat('en-GB');

function total(statistics: EnsembleStatistics, key: AccuracyFlag | 'unchecked'): number {
  return sum(Object.values(statistics), (group) => group[key]);
}

function flightsIn(statistics: EnsembleStatistics): number {
  return sum(Object.values(statistics), flightCount);
}

function describeCount(count: number, flights: number): string {
  return `${count.toLocaleString('en')} of ${flights.toLocaleString('en')} flights`;
}

export function describeFlagged(flag: AccuracyFlag, count: number, flights: number): string {
  return `${describeCount(count, flights)} ${FLAG_PHRASES[flag]}`;
}

/** Names the fractions that depend on rounding, overall or for an exit. It is empty if there are none. */
function describeSensitivity(statistics: EnsembleStatistics, summary?: SummaryByExit): string {
  const exits = Object.entries(statistics)
    .map(
      ([exit, group]) =>
        [exit, summary?.exits[exit]?.roundingSensitive ?? roundingSensitiveFates([group])] as const,
    )
    .filter(([, sensitive]) => sensitive.length > 0);
  const fates = new Set([
    ...(summary?.roundingSensitive ?? roundingSensitiveFates(Object.values(statistics))),
    ...exits.flatMap(([, sensitive]) => sensitive),
  ]);
  if (fates.size === 0) return '';
  const names = exits.map(([exit]) => exit).filter((exit) => exit !== 'other');
  return `rounding decides the ${list.format(fates)} ${fates.size > 1 ? 'fractions' : 'fraction'}${names.length > 0 ? ` (${names.join(', ')})` : ''}`;
}

/** The reasons not to rely on an ensemble's fractions, as short phrases. */
export function doubtsAbout(statistics: EnsembleStatistics, summary?: SummaryByExit): string[] {
  const flags = ACCURACY_FLAGS.filter((flag) => total(statistics, flag) > 0);
  return [
    ...flags.map((flag) => describeFlagged(flag, total(statistics, flag), flightsIn(statistics))),
    describeSensitivity(statistics, summary),
  ].filter(Boolean);
}

/** The measures with a quantile that an open-ended bin of an old shard leaves less accurate than the others. */
function coarseMeasures(statistics: EnsembleStatistics): Measure[] {
  if (total(statistics, 'unchecked') === 0) return [];
  const { p10, median, p90 } = QUANTILES;
  return MEASURES.filter((measure) =>
    [overall(statistics), ...Object.values(statistics)]
      .flatMap(({ measures }) => measures[measure] ?? [])
      .flatMap((histogram) => [p10, median, p90].map((fraction) => quantileBin(histogram, fraction)))
      .some(({ start, end }) => end > 1.016 * start),
  );
}

function missingSpreads({ bodies }: Scene): Record<string, unknown> {
  const settings = bodies.flatMap((body, index) =>
    Object.entries(definitionOf(body).missingSpread?.(body) ?? {}).map(([key, value]): [string, unknown] => [
      `${labelOf(body, index)}.${key}`,
      value,
    ]),
  );
  return Object.fromEntries(settings);
}

function sensitivityWarning(statistics: EnsembleStatistics, scene: Scene, summary?: SummaryByExit): Warning {
  const settings = missingSpreads(scene);
  const spreads = Object.entries(settings).map(([path, value]) => `${path} = ${String(value)}`);
  const remedy =
    spreads.length > 0
      ? `Launches that differ only by a symmetry are one flight: ${list.format(spreads)} would vary them.`
      : 'Spread the starts more widely, or shorten the duration if the flights are chaotic.';
  const message = `The 95% intervals do not hold, because ${describeSensitivity(statistics, summary)}. Another backend may give other results. ${remedy}`;
  return { kind: 'roundingSensitive', message, settings };
}

interface WarningKind {
  /** It is 0 where the warning does not apply, and greatest for the ensemble that should be described. */
  severity(statistics: EnsembleStatistics, summary?: SummaryByExit): number;
  describe(statistics: EnsembleStatistics, scene: Scene, summary?: SummaryByExit): Warning;
}

const KINDS: WarningKind[] = [
  ...ACCURACY_FLAGS.map((flag): WarningKind => ({
    severity: (statistics) => total(statistics, flag),
    describe(statistics, scene) {
      const counts = { stepTooLong: 0, roundingLoss: 0, [flag]: total(statistics, flag) };
      return accuracyWarnings(scene, counts, flightsIn(statistics), 'flights')[0]!;
    },
  })),
  {
    severity: (statistics, summary) => Number(describeSensitivity(statistics, summary) !== ''),
    describe: sensitivityWarning,
  },
  {
    severity: (statistics) => total(statistics, 'unchecked'),
    describe: (statistics) => ({
      kind: 'unchecked',
      message: `For ${describeCount(total(statistics, 'unchecked'), flightsIn(statistics))} it is unknown whether a step was too long or rounding mattered, since their shards did not record that. Run those shards again to find out.`,
      settings: {},
    }),
  },
  {
    severity: (statistics) => coarseMeasures(statistics).length,
    describe: (statistics) => ({
      kind: 'coarseQuantiles',
      message: `Some quantiles of ${list.format(coarseMeasures(statistics))} may be far off, since an older shard's histograms resolve only the range from 0.001 to 4 million. Run that shard again.`,
      settings: {},
    }),
  },
];

/** One warning of each kind that applies. It describes the worst of the ensembles, and counts the others. */
export function ensembleWarnings(ensembles: readonly LabelledEnsemble[]): Warning[] {
  return KINDS.flatMap((kind) => {
    const affected = ensembles.filter(({ statistics, summary }) => kind.severity(statistics, summary) > 0);
    const worst = greatest(affected, ({ statistics, summary }) => kind.severity(statistics, summary));
    if (!worst) return [];
    const warning = kind.describe(worst.statistics, worst.scene(), worst.summary);
    const others = affected.length > 1 ? ` (and at ${affected.length - 1} more)` : '';
    return worst.label ? { ...warning, message: `At ${worst.label}${others}: ${warning.message}` } : warning;
  });
}

export function warningsOf(scene: () => Scene, statistics: EnsembleStatistics): Warning[] {
  return ensembleWarnings([{ label: '', scene, statistics }]);
}
