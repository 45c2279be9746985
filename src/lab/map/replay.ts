import { cpuBackend } from '../../cpu/backend.ts';
import type { Vector } from '../../scene/fields.ts';
import { isAdaptive } from '../../scene/flights.ts';
import type { Scene } from '../../scene/schema.ts';
import type { AccuracyCounts } from '../../simulation/accuracy/limits.ts';
import { withSimulation, type Backend } from '../../simulation/backend.ts';
import { stoppingAtFate } from '../../simulation/ensemble.ts';
import { FATES, FINITE_RANGE, type Fate } from '../../simulation/fates.ts';
import type { Outcomes } from '../../simulation/outcomes.ts';
import { stepsFor } from '../../simulation/run.ts';

const TRAJECTORY_POINTS = 800;
/** The replay takes about this long to watch, in s, unless the flight is shorter. */
const PLAYBACK_SECONDS = 10;

/** Each of the accuracy counts is 0 or 1. */
export interface Trajectory extends AccuracyCounts {
  /** Positions at even intervals from the start. After the fate, the last position repeats. */
  points: Vector[];
  fate: Fate;
  /** The event that ended it, counted from 1, or 0. */
  event: number;
  /** In s; NaN if it is still flying. */
  fateTime: number;
}

export interface Replay {
  /** The one-particle scene, with a view that frames its trajectory. */
  scene: Scene;
  /** The time between a trajectory's points, in s. */
  interval: number;
  /** The trajectory on the given backend. */
  found: Trajectory;
  /** The trajectory on the f64 reference. */
  reference: Trajectory;
}

function trajectoryOf(
  points: Vector[],
  { fate, event, fateTime, stepTooLong, roundingLoss }: Outcomes,
): Trajectory {
  return {
    points,
    fate: FATES[fate[0]!]!,
    event: event?.[0] ?? 0,
    fateTime: fateTime[0]!,
    stepTooLong: stepTooLong[0]!,
    roundingLoss: roundingLoss[0]!,
  };
}

/** Every step and read is queued before any is awaited, so that a slow round trip to the GPU is paid only once. */
function recordFixed(backend: Backend, scene: Scene, steps: readonly number[]): Promise<Trajectory> {
  return withSimulation(backend, scene, async (simulation) => {
    const reads = [];
    for (const step of steps) {
      const stepped = simulation.step(step - simulation.steps);
      // A call that is too long to queue at once must finish first.
      if (simulation.steps < step) await stepped;
      reads.push(Promise.all([simulation.read(), stepped]));
    }
    const snapshots = (await Promise.all(reads)).map(([snapshot]) => snapshot);
    return trajectoryOf(
      snapshots.map(({ position }) => [...position] as Vector),
      snapshots.at(-1)!,
    );
  });
}

/** Both calls are for a grid of durations, so that a GPU runs them with the same arithmetic. */
async function recordAdaptive(backend: Backend, scene: Scene, steps: readonly number[]): Promise<Trajectory> {
  const runner = await backend.ensembleRunner();
  const sceneAt = (column: number): Scene => ({ ...scene, duration: steps[column]! * scene.dt });
  const lastCell = Uint32Array.of(steps.length - 1);
  const outcome = await runner.outcomes({ columns: steps.length, rows: 1, sceneAt }, lastCell, {});
  return trajectoryOf(await runner.positionsAt(scene, steps), outcome);
}

/** Runs a one-particle scene on a backend and on the f64 reference. */
export async function replay(backend: Backend, oneParticleScene: Scene): Promise<Replay> {
  const scene = {
    ...(oneParticleScene.fates ? stoppingAtFate(oneParticleScene) : oneParticleScene),
    records: undefined,
  };
  const { dt, duration } = scene;
  const [lastStep, record] = [stepsFor(duration, dt), isAdaptive(scene) ? recordAdaptive : recordFixed];
  const recordBoth = (stride: number, points: number): Promise<Trajectory[]> => {
    const steps = Array.from({ length: points + 1 }, (_, point) => Math.min(point * stride, lastStep));
    return Promise.all([backend, cpuBackend].map((each) => record(each, scene, steps)));
  };
  const ends = await recordBoth(lastStep, 1);
  const seconds = Math.max(dt, ...ends.map(({ fateTime }) => (Number.isNaN(fateTime) ? duration : fateTime)));
  const stride = Math.ceil(seconds / dt / TRAJECTORY_POINTS);
  const [found, reference] = (await recordBoth(stride, Math.ceil(seconds / dt / stride) + 1)) as [
    Trajectory,
    Trajectory,
  ];

  const playbackSpeed = Number(Math.max(1, seconds / PLAYBACK_SECONDS).toPrecision(2));
  const view = {
    ...scene.view,
    colorBy: 'fate' as const,
    endedAtStart: undefined,
    typicalFlights: undefined,
    plot: 'off' as const,
    trails: 0,
    exposure: 1,
    playbackSpeed,
    repeatAfter: Number((seconds + 3 * playbackSpeed).toPrecision(3)),
    camera: cameraOn(scene, [...found.points, ...reference.points]),
  };
  return { scene: { ...scene, view }, interval: stride * dt, found, reference };
}

/** The scene's camera, moved so that a path and the strip fill the picture. */
function cameraOn({ forces, view }: Scene, path: readonly Vector[]): Scene['view']['camera'] {
  const { radius = 0, halfWidth = 0 } = forces.mobius ?? {};
  const strip = [0, 1].flatMap((axis) =>
    [1, -1].map((sign) => [0, 0, 0].with(axis, sign * (radius + halfWidth))),
  );
  const points = [...path.filter((point) => Math.hypot(...point) < FINITE_RANGE), ...strip];
  const target = [0, 1, 2].map((axis) => {
    const values = points.map((point) => point[axis]!);
    return (Math.min(...values) + Math.max(...values)) / 2;
  }) as Vector;
  const distances = points.map((point) => Math.hypot(...point.map((value, axis) => value - target[axis]!)));
  return { ...view.camera, target, distance: 3.2 * Math.max(1, ...distances) };
}
