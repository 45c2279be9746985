// Ropes and cloth: Halftwist's XPBD links against explicit springs in three.js, at equal stretch.
import { linkCount } from '../../src/scene/bodies/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import {
  fastestIndex,
  metric,
  ratios,
  requireCorrect,
  timeInterleaved,
  type BenchContext,
  type Metric,
  type Row,
} from '../measure.ts';
import { threeSprings } from '../peers/three-springs.ts';
import { hangingCloth, ROPE_PARTICLES, sideOf, squareCloth, tidalRopes } from '../scenes.ts';
import { FRAME_BATCH, LONG_BATCH, requireAllMoving } from './stepping.ts';
import {
  distances,
  halftwistSolver,
  longestTimeStep,
  MAX_STRETCH,
  threeSolver,
  type Fixture,
  type Solver,
  type TimeStep,
} from './stretch.ts';

/** Steps per batch for cloth. In real time, a cloth within the stretch limit takes far more steps per frame. */
const CLOTH_BATCH = 16;
/** The XPBD iteration counts that Halftwist may choose from. */
const ITERATIONS = [1, 2, 4];
/** The values of k dt²/m that three.js may choose from. A chain of explicit springs is unstable from 1. */
const RIGID_STIFFNESSES = [0.8, 0.9, 0.95, 0.99];
/** The length of a rope trial in s: a third of an orbit, in which the ropes swing over and back. */
const ROPE_DURATION = 100;
/** The position error allowed at the end of that trial, in m: half a link. */
const MAX_POSITION_ERROR = 0.13;

interface LinkWorkload {
  name: string;
  sceneWith: (particles: number) => Scene;
  /** A scene with soft springs, which both solvers can simulate with the same stiffness and dt. */
  softScene: Scene;
  /** The fixture on which each solver setting gets its dt. */
  fixture: Fixture;
  /** A harder fixture, on which Halftwist's dt is then searched again. */
  finalFixture?: Fixture;
  /** The steps per batch of each row. The target applies to the first. */
  batches: [number, ...number[]];
  targetSpeedup: number;
  /** Throws if steps of `dt` are within the stretch limit but give inaccurate trajectories. */
  checkTrajectories?: (solver: Solver, dt: number) => Promise<string>;
}

/** A solver with its longest time step. */
interface TunedSolver extends TimeStep {
  /** Halftwist's iteration count, or three.js's k dt²/m. */
  setting: number;
  solver: Solver;
}

/** Checks that the two solvers simulate the same physics. */
export async function checkSoftSprings(ours: Solver, peer: Solver, softScene: Scene): Promise<string> {
  const [start, end] = await ours(
    softScene,
    async (advance) => [await advance(0), await advance(500)] as const,
  );
  const peerEnd = await peer(softScene, (advance) => advance(500));
  const [moved, apart] = [Math.max(...distances(start, end)), Math.max(...distances(end, peerEnd))];
  return requireCorrect(
    apart < 0.002 * moved,
    `with the same soft springs the two solvers are ${apart.toPrecision(2)} m apart after moving ${moved.toPrecision(2)} m`,
  );
}

/** Returns each setting that can stay within the stretch limit, with its longest dt. */
async function tuneEach(
  settings: number[],
  solverWith: (setting: number) => Solver,
  fixture: Fixture,
): Promise<TunedSolver[]> {
  const tuned: TunedSolver[] = [];
  for (const setting of settings) {
    const solver = solverWith(setting);
    const step = await longestTimeStep(solver, fixture, tuned.at(-1)?.dt);
    if (step) tuned.push({ setting, solver, ...step });
  }
  requireCorrect(
    tuned.length > 0,
    `${tuned.length} of ${settings.length} settings are within the stretch limit`,
  );
  return tuned;
}

/** Chooses, for Halftwist and for three.js, the cheapest setting that is within the stretch limit. */
async function chooseSettings(
  context: BenchContext,
  { fixture, finalFixture, sceneWith, batches }: LinkWorkload,
): Promise<{ ours: TunedSolver; peer: TunedSolver; notes: string[] }> {
  const { backend, count } = context;
  const ourOptions = await tuneEach(ITERATIONS, (setting) => halftwistSolver(context, setting), fixture);
  const peerOptions = await tuneEach(RIGID_STIFFNESSES, (setting) => threeSolver(context, setting), fixture);

  // A hardware GPU is saturated only by the full-size body.
  const trialScene = sceneWith(backend.hardware ? count : Math.min(count, 2 ** 14));
  const trials = await Promise.all(
    ourOptions.map(({ setting, dt }) => backend.create({ ...trialScene, dt, iterations: setting })),
  );
  const candidates = trials.map((trial) => ({
    work: trial.scene.dt,
    run: () => trial.enqueueSteps(batches[0]),
  }));
  const ours = ourOptions[await fastestIndex(backend.gpu, candidates)]!;
  const peer = peerOptions.toSorted((a, b) => b.dt - a.dt)[0]!;
  for (const trial of trials) trial.dispose();

  const describe = (options: TunedSolver[]): string =>
    options.map(({ setting, dt }) => `${dt.toPrecision(3)} s at ${setting}`).join(', ');
  const notes = [
    `Halftwist's longest dt, by iterations: ${describe(ourOptions)}`,
    `three.js's longest dt, by k dt²/m: ${describe(peerOptions)}`,
  ];
  // three.js is exempt from the final fixture. Far from the origin, f32 rounding excites its undamped springs,
  // and that stretch would not be the fault of its method.
  if (finalFixture)
    Object.assign(ours, (await longestTimeStep(ours.solver, finalFixture, ours.dt)) ?? { stretch: Infinity });
  for (const { stretch } of [ours, peer]) {
    const fraction = stretch / MAX_STRETCH;
    requireCorrect(
      fraction > 0.9 && fraction <= 1,
      `the search for dt ended at ${fraction} of the stretch limit`,
    );
  }
  return { ours, peer, notes };
}

/** `rates` are in simulated seconds per second of wall time. */
function solverMetrics(label: string, { dt, stretch }: TimeStep, rates: number[], links: number): Metric[] {
  const wallTimes = rates.map((rate) => 1 / rate);
  const linkRates = rates.map((rate) => (rate / dt) * links);
  return [
    metric(label, 's per simulated s', wallTimes),
    metric('  links', 'links/s', linkRates),
    metric('  dt', 's', [dt]),
    metric('  worst stretch', '%', [100 * stretch]),
  ];
}

async function* linkRows(context: BenchContext, workload: LinkWorkload): AsyncGenerator<Row> {
  const { backend, three, count } = context;
  const checks = [
    await checkSoftSprings(halftwistSolver(context, 1), threeSolver(context), workload.softScene),
  ];
  const { ours, peer, notes } = await chooseSettings(context, workload);
  if (workload.checkTrajectories) {
    checks.push(`Halftwist's ${await workload.checkTrajectories(ours.solver, ours.dt)}`);
    checks.push(`three.js's ${await workload.checkTrajectories(peer.solver, peer.dt)}`);
  }

  const scene = workload.sceneWith(count);
  const links = linkCount(scene.bodies[0]!);
  const initial = await backend.create({ ...scene, dt: peer.dt });
  const springs = threeSprings(three, initial.scene, await initial.read(), peer.setting);
  initial.dispose();
  const simulation = await backend.create({ ...scene, dt: ours.dt, iterations: ours.setting });
  for (const batch of workload.batches) {
    simulation.reset();
    const { rates, checkResult: hash } = await timeInterleaved(
      backend.gpu,
      [
        { work: batch * ours.dt, run: () => simulation.enqueueSteps(batch) },
        { work: batch * peer.dt, run: () => springs.step(batch) },
      ],
      () => stateHash(simulation),
    );
    await requireAllMoving(simulation);
    const [ourRates, peerRates] = rates;
    const isFirst = batch === workload.batches[0];
    const target = isFirst ? { atLeast: workload.targetSpeedup } : undefined;
    yield {
      workload: `${workload.name}, ${batch} steps a batch`,
      figures: [
        ...solverMetrics(`Halftwist, iterations = ${ours.setting}`, ours, ourRates, links),
        ...solverMetrics(`three.js, k dt²/m = ${peer.setting}`, peer, peerRates, links),
        metric('speedup over three.js springs', '×', ratios(ourRates, peerRates), target),
      ],
      checked: checks.join('; '),
      hash,
      ...(isFirst && { notes }),
    };
  }
  simulation.dispose();
}

/** Compares a solver's ropes with a reference solution: Halftwist's, at a step so short that nothing stretches. */
export async function checkRopeTrajectories(
  context: BenchContext,
  solver: Solver,
  dt: number,
): Promise<string> {
  const [scene, steps, substeps] = [tidalRopes(16 * ROPE_PARTICLES), Math.round(ROPE_DURATION / dt), 8];
  const positions = await solver({ ...scene, dt }, (advance) => advance(steps));
  const referenceSolver = halftwistSolver(context, 1);
  const reference = await referenceSolver({ ...scene, dt: dt / substeps }, (advance) =>
    advance(substeps * steps),
  );
  const error = Math.max(...distances(positions, reference));
  return requireCorrect(
    error < MAX_POSITION_ERROR,
    `particles end within ${error.toPrecision(2)} m of the solution at dt/${substeps}`,
  );
}

export const ropeRows = (context: BenchContext): AsyncGenerator<Row> =>
  linkRows(context, {
    name: `${Math.round(context.count / ROPE_PARTICLES)} ropes of ${ROPE_PARTICLES} particles in the strip's tidal field`,
    sceneWith: tidalRopes,
    softScene: {
      ...tidalRopes(16 * ROPE_PARTICLES, { springConstant: 50, radius: 40, lay: 'random' }),
      dt: 0.004,
    },
    fixture: { scene: tidalRopes(32 * ROPE_PARTICLES), steps: (dt) => ROPE_DURATION / dt },
    batches: [LONG_BATCH, FRAME_BATCH],
    targetSpeedup: 3,
    checkTrajectories: (solver, dt) => checkRopeTrajectories(context, solver, dt),
  });

export function clothRows(context: BenchContext): AsyncGenerator<Row> {
  const side = sideOf(context.count);
  // The tension wave travels about one link per step, and the stretch peaks once it has gone down and back.
  const narrowCloth = (rows: number): Fixture => ({
    scene: hangingCloth(4, rows, side),
    steps: () => 3 * rows,
  });
  return linkRows(context, {
    name: `a hanging cloth of ${side} × ${side}`,
    sceneWith: squareCloth,
    softScene: {
      ...hangingCloth(16, 16, 16, { stretch: { springConstant: 2000 }, velocity: [0.2, 0.5, 0] }),
      dt: 0.0003,
    },
    fixture: narrowCloth(64),
    finalFixture: narrowCloth(side),
    batches: [CLOTH_BATCH],
    targetSpeedup: 1.4,
  });
}
