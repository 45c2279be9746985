// Colliding particles: a pile against peers at the same overlap, and the cost of a gas by its size.
import type { GpuBackend } from '../../src/gpu/backend.ts';
import {
  metric,
  ratios,
  requireCorrect,
  timeInterleaved,
  type BenchContext,
  type Row,
  type Target,
} from '../measure.ts';
import { threeGrains } from '../peers/three-grains.ts';
import {
  gasScene,
  GRAIN,
  loosePile,
  mirrored,
  pileScene,
  vectorsOf,
  type Pile,
  type PileSolver,
} from '../piles.ts';
import { costsBySize } from './scaling.ts';

/** A solver gets the longest step at which the pile has then settled, with at most this overlap and mean speed in m/s. */
const [SETTLED_SECONDS, MAX_OVERLAP, MAX_SPEED] = [2, 0.02, 0.15];
/** The pile is also timed this long after its release, when its lower half has landed. */
const FALLING_SECONDS = 0.2;
/** The steps that are tried, in s, each shorter than the last by a tenth. */
const TIME_STEPS = Array.from({ length: 32 }, (_, trial) => 0.025 * 0.9 ** trial);
/** A step is taken only if the next shorter one will do too, since a pile's greatest overlap is partly chance. */
const PASSES_IN_A_ROW = 2;
/** The values of k dt²/m that three.js may choose from. Above them no pile comes to rest. */
const STIFFNESSES = [0.3, 0.45, 0.6];
const BATCH = 4;

interface Settled {
  solver: PileSolver;
  dt: number;
  overlap: number;
  /** The grains' mean height, in m. */
  height: number;
  states: Record<'falling' | 'at rest', Pile>;
}

export function halftwistGrains(backend: GpuBackend): PileSolver {
  return async (pile, dt) => {
    const simulation = await backend.create(pileScene(pile, dt));
    return {
      step: (steps) => simulation.enqueueSteps(steps),
      read: async () => ({ ...(await simulation.read()), side: pile.side }),
      dispose: () => simulation.dispose(),
    };
  };
}

/** Drops the pile. The result is undefined unless it settles within the limits. */
export async function settle(solver: PileSolver, dt: number): Promise<Settled | undefined> {
  const run = await solver(loosePile(), dt);
  const after = (seconds: number): Promise<Pile> => {
    run.step(2 * Math.round(seconds / dt / 2));
    return run.read();
  };
  const states = {
    falling: await after(FALLING_SECONDS),
    'at rest': await after(SETTLED_SECONDS - FALLING_SECONDS),
  };
  run.dispose();
  const grains = vectorsOf(states['at rest'].position);
  const nearest = grains.map((grain, id) =>
    Math.min(
      ...grains.slice(0, id).map((other) => Math.hypot(...grain.map((value, axis) => value - other[axis]!))),
    ),
  );
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  const overlap = 1 - Math.min(...nearest) / (2 * GRAIN.radius);
  const speed = mean(vectorsOf(states['at rest'].velocity).map((velocity) => Math.hypot(...velocity)));
  const height = mean(grains.map(([, , z]) => z!));
  return overlap <= MAX_OVERLAP && speed <= MAX_SPEED ? { solver, dt, overlap, height, states } : undefined;
}

async function atLongestStep(solvers: PileSolver[]): Promise<Settled> {
  const streaks = solvers.map((): Settled[] => []);
  for (const dt of TIME_STEPS)
    for (const [at, solver] of solvers.entries()) {
      const settled = await settle(solver, dt);
      streaks[at] = settled ? [...streaks[at]!, settled] : [];
      if (streaks[at].length === PASSES_IN_A_ROW) return streaks[at][0]!;
    }
  throw new Error('A pile did not settle at any step, so no speeds are given.');
}

async function* pileRows(
  { backend }: BenchContext,
  name: string,
  peers: PileSolver[],
  count: number,
  target?: Target,
): AsyncGenerator<Row> {
  const sides = [await atLongestStep([halftwistGrains(backend)]), await atLongestStep(peers)] as const;
  const describe = ({ dt, overlap, height }: Settled): string =>
    `dt = ${dt.toPrecision(2)} s, with ${(100 * overlap).toFixed(1)}% overlap and a mean height of ${height.toFixed(2)} m`;
  // Without static friction, three.js packs its grains closer.
  const checked = requireCorrect(
    Math.abs(sides[0].height / sides[1].height - 1) < 0.3,
    `Halftwist: ${describe(sides[0])}. ${name}: ${describe(sides[1])}`,
  );
  for (const state of ['falling', 'at rest'] as const) {
    const piles = sides.map(({ states }) => mirrored(states[state], count));
    const grains = piles[0]!.position.length / 3;
    const runs = await Promise.all(sides.map(({ solver, dt }, at) => solver(piles[at]!, dt)));
    const candidates = runs.map((run, at) => ({
      work: grains * BATCH * sides[at]!.dt,
      run: () => run.step(BATCH),
    }));
    const [ours, theirs] = (await timeInterleaved(backend.gpu, candidates, async () => {})).rates as [
      number[],
      number[],
    ];
    for (const run of runs) run.dispose();
    yield {
      workload: `a pile of ${grains} grains, ${state}`,
      figures: [
        metric(
          'Halftwist',
          'particle-steps/s',
          ours.map((rate) => rate / sides[0].dt),
        ),
        metric(
          name,
          'particle-steps/s',
          theirs.map((rate) => rate / sides[1].dt),
        ),
        metric('speedup in simulated time', '×', ratios(ours, theirs), target),
      ],
      checked,
    };
  }
}

export async function* collisionRows(context: BenchContext): AsyncGenerator<Row> {
  const { backend, three, count } = context;
  const peers = STIFFNESSES.map(
    (stiffness): PileSolver =>
      async (pile, dt) =>
        threeGrains(three, pile, dt, stiffness),
  );
  yield* pileRows(context, 'three.js', peers, backend.hardware ? count : count / 8, { atLeast: 1.5 });

  const gases = [0.1, 1].map((size) => gasScene(Math.round(size * count)));
  const { figures, costs, hash } = await costsBySize(backend, gases, BATCH);
  yield {
    workload: 'cost by size: a gas of colliding particles',
    figures: [...figures, metric('larger ÷ smaller', '×', ratios(costs[1]!, costs[0]!), { atMost: 1.5 })],
    hash,
  };
}

/** Rapier runs on one core, so it gets a smaller pile. */
export function rapierRows(rapier: PileSolver): (context: BenchContext) => AsyncGenerator<Row> {
  return (context) => pileRows(context, 'Rapier', [rapier], context.count / 32);
}
