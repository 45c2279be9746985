// Finds the longest time step at which a solver keeps its links within the stretch limit.
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { topologyOf } from '../../src/scene/bodies/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import type { BenchContext } from '../measure.ts';
import { threeSprings } from '../peers/three-springs.ts';
import { gridBodyOf } from '../scenes.ts';

/** The limit on a link's strain: its extension as a fraction of its rest length. */
export const MAX_STRETCH = 0.01;
/** How many times the stretch is measured during a trial. */
const SAMPLES = 96;
const MAX_TRIALS = 6;

/** Takes steps, and returns the positions after them as packed x, y, z. */
export type Advance = (steps: number) => Promise<ArrayLike<number>>;

/** Halftwist or three.js with fixed solver settings. It simulates the scene for as long as `use` runs. */
export type Solver = <Result>(scene: Scene, use: (advance: Advance) => Promise<Result>) => Promise<Result>;

/** A small scene, of a few ropes or columns of cloth, that stands in for the full one in the search for dt. */
export interface Fixture {
  scene: Scene;
  /** How many steps of `dt` it takes to reach its peak stretch. */
  steps: (dt: number) => number;
}

export interface TimeStep {
  dt: number;
  /** The peak stretch at this dt. */
  stretch: number;
}

export const halftwistSolver =
  ({ backend }: BenchContext, iterations: number): Solver =>
  async (scene, use) => {
    const simulation = await backend.create({ ...scene, iterations });
    return use(async (steps) => {
      simulation.enqueueSteps(steps);
      return (await simulation.read()).position;
    }).finally(() => simulation.dispose());
  };

export const threeSolver =
  ({ backend, three }: BenchContext, rigidStiffness?: number): Solver =>
  async (scene, use) => {
    const initial = await backend.create(scene);
    const peer = threeSprings(three, scene, await initial.read(), rigidStiffness);
    initial.dispose();
    return use((steps) => {
      if (steps > 0) peer.step(steps);
      return peer.positions();
    });
  };

/** The distance from each particle i in `a` to particle i + `offset` in `b`. */
export function distances(a: ArrayLike<number>, b: ArrayLike<number>, offset = 0): number[] {
  const [from, to] = [new Vec3(), new Vec3()];
  return Array.from({ length: a.length / 3 - offset }, (_, id) =>
    from.load(a, id).distanceTo(to.load(b, id + offset)),
  );
}

/** The largest stretch of any load-bearing link during a trial, or Infinity if the simulation diverges. */
function peakStretch(solver: Solver, { scene, steps }: Fixture, dt: number): Promise<number> {
  const body = gridBodyOf(scene);
  // The load is on a cloth's vertical links, and on the links between neighbours in a rope.
  const [offset, perRope] = body.type === 'cloth' ? [body.columns, Infinity] : [1, body.particlesPerRope];
  const restLength = topologyOf(body)!.groups[0]!.restLength!;
  const stepsUntil = (sample: number): number => Math.round((sample * steps(dt)) / SAMPLES);
  return solver({ ...scene, dt }, async (advance) => {
    let peak = 0;
    for (let sample = 0; sample < SAMPLES && peak < 1; sample++) {
      const positions = await advance(stepsUntil(sample + 1) - stepsUntil(sample));
      const lengths = distances(positions, positions, offset).filter((_, id) => id % perRope < perRope - 1);
      peak = Math.max(peak, Math.max(...lengths) / restLength - 1);
    }
    return peak < 1 ? peak : Infinity;
  });
}

/** Searches from `dt` for the longest step within the stretch limit, to about 1%. Undefined if none is found. */
export async function longestTimeStep(
  solver: Solver,
  fixture: Fixture,
  dt = fixture.scene.dt,
): Promise<TimeStep | undefined> {
  let best: TimeStep | undefined;
  for (let trial = 0; trial < MAX_TRIALS; trial++) {
    const stretch = await peakStretch(solver, fixture, dt);
    if (stretch === Infinity) break;
    if (stretch <= MAX_STRETCH && dt > (best?.dt ?? 0)) best = { dt, stretch };
    if (best && best.stretch >= 0.975 * MAX_STRETCH) break;
    // In both solvers the stretch is proportional to dt².
    dt *= Math.min(Math.sqrt((0.99 * MAX_STRETCH) / stretch), 4);
  }
  return best;
}
