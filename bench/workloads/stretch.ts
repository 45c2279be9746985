import { Vec3 } from '../../src/cpu/common/vector.ts';
import { linkGroupsOf } from '../../src/scene/constraints/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import type { Bench } from '../measure.ts';
import { threeSprings } from '../peers/three-springs.ts';

export const MOST_STRETCH = 0.01;
const LOOKS = 96;
const MOST_TRIALS = 6;

/** Takes steps, and gives the packed positions after them. */
export type Flight = (steps: number) => Promise<ArrayLike<number>>;

/** One side with one choice of its settings, all but dt. */
export type Solver = <Result>(scene: Scene, use: (flight: Flight) => Promise<Result>) => Promise<Result>;

/** A few ropes or columns, and how long they take to reach their longest, in steps of `dt`. */
export interface Specimen {
  scene: Scene;
  steps: (dt: number) => number;
}

export const ourSolver =
  ({ backend }: Bench, iterations: number): Solver =>
  async (scene, use) => {
    const simulation = await backend.create({ ...scene, iterations });
    return use(async (steps) => {
      simulation.enqueueSteps(steps);
      return (await simulation.read()).position;
    }).finally(() => simulation.dispose());
  };

export const peerSolver =
  ({ backend, three }: Bench, rigidity?: number): Solver =>
  async (scene, use) => {
    const seeded = await backend.create(scene);
    const peer = threeSprings(three, scene, await seeded.read(), rigidity);
    seeded.dispose();
    return use((steps) => {
      if (steps > 0) peer.step(steps);
      return peer.positions();
    });
  };

/** From each particle of one state to the one `stride` further on in the other. */
export function gaps(one: ArrayLike<number>, other: ArrayLike<number>, stride = 0): number[] {
  const [from, to] = [new Vec3(), new Vec3()];
  return Array.from({ length: one.length / 3 - stride }, (_, id) =>
    from.load(one, id).distanceTo(to.load(other, id + stride)),
  );
}

/** How much too long the worst loaded link gets, as a share of its rest length. Infinite after a blow-up. */
function worstStretch(solver: Solver, { scene, steps }: Specimen, dt: number): Promise<number> {
  const [body] = scene.bodies;
  const [stride, perRope] = body.type === 'cloth' ? [body.columns, Infinity] : [1, body.particlesPerRope];
  const restLength = linkGroupsOf(body)[0].restLength!;
  const stepsBy = (look: number): number => Math.round((look * steps(dt)) / LOOKS);
  return solver({ ...scene, dt }, async (flight) => {
    let worst = 0;
    for (let look = 0; look < LOOKS && worst < 1; look++) {
      const positions = await flight(stepsBy(look + 1) - stepsBy(look));
      const lengths = gaps(positions, positions, stride).filter((_, id) => id % perRope < perRope - 1);
      worst = Math.max(worst, Math.max(...lengths) / restLength - 1);
    }
    return worst < 1 ? worst : Infinity;
  });
}

/** The longest dt that holds the stretch, within about 1%, searched from `dt`. Nothing if it blows up. */
export async function longestStep(solver: Solver, specimen: Specimen, dt = specimen.scene.dt) {
  let best: { dt: number; stretch: number } | undefined;
  for (let trial = 0; trial < MOST_TRIALS; trial++) {
    const stretch = await worstStretch(solver, specimen, dt);
    if (stretch === Infinity) break;
    if (stretch <= MOST_STRETCH && dt > (best?.dt ?? 0)) best = { dt, stretch };
    if (best && best.stretch >= 0.975 * MOST_STRETCH) break;
    // Both kinds of link give in proportion to dt².
    dt *= Math.min(Math.sqrt((0.99 * MOST_STRETCH) / stretch), 4);
  }
  return best;
}
