// The figures of an ensemble by name, for conditions and heat maps. The names follow the columns of a sweep's CSV.
import { exitOf, bodySize } from '../../scene/bodies/index.ts';
import { EXITS } from '../../scene/bodies/exits.ts';
import { eventKey, eventNamesOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { ESCAPED, FATES, FLYING, INVALID } from '../../simulation/fates.ts';
import {
  emptyGroup,
  flightCount,
  MEASURES,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../../simulation/statistics.ts';
import {
  overall,
  quantileEstimate,
  QUANTILES,
  wilson,
  type Estimate,
  type Quantiles,
  type SummaryByExit,
  type SummaryStatistics,
} from '../statistics.ts';

export interface Quantity {
  label: string;
  /** Set for a fraction of the flights. */
  isShare: boolean;
  /** Undefined if no flight has it. A quantile from a file's `summary` has no interval, so both its ends are the value. */
  estimateOf(statistics: EnsembleStatistics, summary?: SummaryByExit): Estimate | undefined;
}

export function snakeCase(name: string): string {
  return name.replaceAll(/[A-Z]|-/g, (letter) => (letter === '-' ? '_' : `_${letter.toLowerCase()}`));
}

/** Escaped flights are lost, and so are `invalid` ones, since nothing shows that they would have landed. */
export function lostFates(flyingIsLost: boolean): number[] {
  return [ESCAPED, INVALID, ...(flyingIsLost ? [FLYING] : [])];
}

type GroupQuantity = [
  name: string,
  label: string,
  isShare: boolean,
  estimateOf: (group: GroupStatistics, summary?: SummaryStatistics) => Estimate | undefined,
];

function quantitiesOfGroup(scene: Scene, flyingIsLost: boolean): GroupQuantity[] {
  const share = (name: string, label: string, countOf: (group: GroupStatistics) => number): GroupQuantity => [
    name,
    label,
    true,
    (group) => (flightCount(group) > 0 ? wilson(countOf(group), flightCount(group)) : undefined),
  ];
  return [
    ...FATES.map((fate, code) => share(fate, fate, ({ fates }) => fates[code]!)),
    share('lost', 'lost', ({ fates }) =>
      lostFates(flyingIsLost).reduce((sum, fate) => sum + fates[fate]!, 0),
    ),
    ...eventNamesOf(scene).map((name, index) =>
      share(eventKey(name), name, ({ events }) => events?.[index + 1] ?? 0),
    ),
    ...MEASURES.flatMap((measure) =>
      Object.entries(QUANTILES).map(([key, fraction]): GroupQuantity => [
        `${snakeCase(measure)}_${key}`,
        `${snakeCase(measure).replace('_', ' ')}, ${key}`,
        false,
        ({ measures }, summary) => {
          const value = summary?.[measure]?.[key as keyof Quantiles];
          if (value !== undefined) return { value, low: value, high: value };
          return measures[measure] && quantileEstimate(measures[measure], fraction);
        },
      ]),
    ),
  ];
}

/** The quantities of all flights, such as `escaped` and `flight_time_median`, and then those of each exit, such as `jump_lost`. */
export function quantitiesOf(scene: Scene, flyingIsLost = true): Map<string, Quantity> {
  const exits = EXITS.filter((exit) =>
    scene.bodies.some((body) => bodySize(body) > 0 && EXITS.some((_, index) => exitOf(body, index) === exit)),
  );
  return new Map(
    [undefined, ...exits].flatMap((exit) =>
      quantitiesOfGroup(scene, flyingIsLost).map(([name, label, isShare, estimateOf]): [string, Quantity] => [
        exit ? `${snakeCase(exit)}_${name}` : name,
        {
          label: exit ? `${exit}: ${label}` : label,
          isShare,
          estimateOf: (statistics, summary) =>
            exit
              ? estimateOf(statistics[exit] ?? emptyGroup(), summary?.exits[exit])
              : estimateOf(overall(statistics), summary),
        },
      ]),
    ),
  );
}
