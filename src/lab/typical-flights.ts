import { group as groupBy } from 'd3-array';
import type { TaskOptions } from '../core/task.ts';
import { follow } from '../cpu/ensemble/flight.ts';
import { bodySize, particleCount, pinsOf } from '../scene/bodies/index.ts';
import { isCoupled } from '../scene/collisions.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';
import { stoppingAtFate } from '../simulation/ensemble.ts';
import { FLYING, INVALID } from '../simulation/fates.ts';
import { EXIT_GROUPS, exitGroupOf, type ExitGroup } from '../simulation/statistics.ts';
import { requireEnsembleScene } from './run-ensemble.ts';

/** The flights that are run to choose from. */
const SAMPLE_SIZES = { gpu: 2048, cpu: 256 };
/** An ending that is rarer than this within its exit is not typical. */
const MIN_SHARE = 0.01;
/** A chaotic flight may end otherwise in f64, so this many around the median are tried. */
const MAX_CANDIDATES = 12;
const MAX_POINTS = 1500;

export interface TypicalFlight {
  exit: ExitGroup;
  fate: number;
  /** Counted from 1, or 0. */
  event: number;
  /** The fraction of the sample's flights with this exit that end in this way. */
  share: number;
  /** In s. */
  duration: number;
  points: Vector[];
}

interface Candidate extends Pick<TypicalFlight, 'exit' | 'fate' | 'event'> {
  bodyIndex: number;
  index: number;
  /** The flight's time or, if it has not ended, its greatest distance. */
  measure: number;
}

async function sampleFlights(backend: Backend, scene: Scene, { signal }: TaskOptions): Promise<Candidate[]> {
  const runner = await backend.ensembleRunner();
  const fraction = Math.min(
    1,
    SAMPLE_SIZES[backend.kind] / particleCount(scene.bodies.filter((body) => !isCoupled(body, scene))),
  );
  const sample: Candidate[] = [];
  for (const [bodyIndex, body] of scene.bodies.entries()) {
    const count = Math.ceil(fraction * bodySize(body));
    if (isCoupled(body, scene) || count === 0) continue;
    signal?.throwIfAborted();
    const states = await runner.finalStates(scene, { bodyIndex, firstIndex: 0, count });
    for (const [index, fate] of states.fate.entries()) {
      if (fate === INVALID || pinsOf(body).has(index)) continue;
      const measure = (fate === FLYING ? states.maxDistance : states.fateTime)[index]!;
      sample.push({
        exit: exitGroupOf(body, index),
        fate,
        event: states.event?.[index] ?? 0,
        bodyIndex,
        index,
        measure,
      });
    }
  }
  return sample;
}

/** Undefined if the flight ends otherwise on the reference. */
function trace(scene: Scene, candidate: Candidate): Pick<TypicalFlight, 'points' | 'duration'> | undefined {
  const interval = (candidate.fate === FLYING ? scene.duration : candidate.measure) / MAX_POINTS;
  const points: Vector[] = [];
  let nextTime = 0;
  const { fate, event, fateTime, position } = follow(
    scene,
    ({ x, y, z }, _to, start) => {
      if (start < nextTime) return;
      points.push([x, y, z]);
      nextTime = start + interval;
    },
    undefined,
    candidate,
  );
  if (fate !== candidate.fate || event !== candidate.event) return undefined;
  return {
    points: [...points, [position.x, position.y, position.z]],
    duration: fate === FLYING ? scene.duration : fateTime,
  };
}

/** For each exit and each way of ending, the path of the median flight of a sample, as the f64 reference flies it. */
export async function typicalFlights(
  backend: Backend,
  original: Scene,
  options: TaskOptions = {},
): Promise<TypicalFlight[]> {
  const scene = { ...stoppingAtFate(requireEnsembleScene(original)), records: undefined };
  const sample = await sampleFlights(backend, scene, options);
  const groups = groupBy(
    sample,
    ({ exit, fate, event }) => 1000 * EXIT_GROUPS.indexOf(exit) + 100 * fate + event,
  );
  return [...groups]
    .toSorted(([one], [other]) => one - other)
    .flatMap(([, group]) => {
      const { exit, fate, event } = group[0]!;
      const share = group.length / sample.filter((each) => each.exit === exit).length;
      const median = group.toSorted((one, other) => one.measure - other.measure)[group.length >> 1]!.measure;
      const nearest = group.toSorted(
        (one, other) => Math.abs(one.measure - median) - Math.abs(other.measure - median),
      );
      for (const candidate of share < MIN_SHARE ? [] : nearest.slice(0, MAX_CANDIDATES)) {
        const path = trace(scene, candidate);
        if (path) return [{ exit, fate, event, share, ...path }];
      }
      return [];
    });
}
