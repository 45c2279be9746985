import { cpuBackend } from '../../cpu/backend.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation, type Backend } from '../../simulation/backend.ts';
import { stoppingAtFate } from '../../simulation/ensemble.ts';
import { FATES, type Fate } from '../../simulation/fates.ts';
import { stepsFor } from '../../simulation/run.ts';

const POINTS = 800;
/** The replay takes about this long to watch, in s, unless the flight is shorter. */
const WATCHING_SECONDS = 10;

export interface Trajectory {
  /** At even intervals from the start. It stays at its end once it has one. */
  points: Vector[];
  fate: Fate;
  /** s; NaN while flying. */
  fateTime: number;
}

export interface Replay {
  /** The flight alone, with a view that frames it. */
  scene: Scene;
  /** s between the points. */
  interval: number;
  found: Trajectory;
  reference: Trajectory;
}

/** Nothing is awaited until every step and read is queued, so a slow round trip is paid once. */
function trailOf(backend: Backend, scene: Scene, stride: number, points: number): Promise<Trajectory> {
  return withSimulation(backend, scene, async (simulation) => {
    const lastStep = stepsFor(scene.duration, scene.dt);
    const looks = [];
    for (let point = 0; point <= points; point++) {
      const stepped = simulation.step(Math.min(point * stride, lastStep) - simulation.steps);
      // A call that is too long to queue at once must finish first.
      if (simulation.steps < Math.min(point * stride, lastStep)) await stepped;
      looks.push(Promise.all([simulation.read(), stepped]));
    }
    const snapshots = (await Promise.all(looks)).map(([snapshot]) => snapshot);
    const { fate, fateTime } = snapshots.at(-1)!;
    return {
      points: snapshots.map(({ position }) => [...position] as Vector),
      fate: FATES[fate[0]!]!,
      fateTime: fateTime[0]!,
    };
  });
}

/** Flies a scene of one particle on a backend and on the f64 reference. */
export async function replay(backend: Backend, lone: Scene): Promise<Replay> {
  const scene = stoppingAtFate(lone);
  const { dt, duration } = scene;
  const both = (stride: number, points: number): Promise<Trajectory[]> =>
    Promise.all([backend, cpuBackend].map((each) => trailOf(each, scene, stride, points)));
  const ends = await both(stepsFor(duration, dt), 1);
  const seconds = Math.max(dt, ...ends.map(({ fateTime }) => (Number.isNaN(fateTime) ? duration : fateTime)));
  const stride = Math.ceil(seconds / dt / POINTS);
  const [found, reference] = (await both(stride, Math.ceil(seconds / dt / stride) + 1)) as [
    Trajectory,
    Trajectory,
  ];

  const { radius = 0, halfWidth = 0 } = scene.forces.mobius ?? {};
  const distances = [...found.points, ...reference.points].map((point) => Math.hypot(...point) || 0);
  const playbackSpeed = Number(Math.max(1, seconds / WATCHING_SECONDS).toPrecision(2));
  const view = {
    ...scene.view,
    colorBy: 'fate' as const,
    plot: 'off' as const,
    trails: 0,
    exposure: 1,
    playbackSpeed,
    repeatAfter: Number((seconds + 3 * playbackSpeed).toPrecision(3)),
    camera: {
      ...scene.view.camera,
      target: [0, 0, 0] as Vector,
      distance: 3.2 * Math.max(radius + halfWidth, 1, ...distances),
    },
  };
  return { scene: { ...scene, view }, interval: stride * dt, found, reference };
}
