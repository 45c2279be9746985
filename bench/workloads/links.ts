import { linkCount } from '../../src/scene/constraints/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { fastest, figure, race, ratios, requireAgreement, type Bench, type Row } from '../measure.ts';
import { hangingCloth, ROPE_PARTICLES, sideOf, squareCloth, tidalRopes } from '../scenes.ts';
import { FRAME_BATCH, LONG_BATCH, requireAllMoving } from './stepping.ts';
import {
  gaps,
  longestStep,
  MOST_STRETCH,
  ourSolver,
  peerSolver,
  type Solver,
  type Specimen,
} from './stretch.ts';
import { threeSprings } from '../peers/three-springs.ts';

/** A cloth that holds its stretch takes far more steps than this a frame. */
const CLOTH_BATCH = 16;
const ITERATIONS = [1, 2, 4];
/** The peer's k dt²/m. A chain of explicit springs is unstable from 1. */
const RIGIDITIES = [0.8, 0.9, 0.95, 0.99];
/** In s: a third of an orbit, in which the ropes swing over and back. */
const ROPE_FLIGHT = 100;
/** In m, after that flight: half a link. */
const MOST_ASTRAY = 0.13;

interface Workload {
  name: string;
  sceneWith: (particles: number) => Scene;
  /** Springs that both sides can take as they are. */
  soft: Scene;
  /** Settings are compared on the first, and our dt is settled on the last. */
  specimens: Specimen[];
  /** The first is held to the target. */
  batches: number[];
  atLeast: number;
  /** Throws if steps of `dt` hold the stretch but lose the way. */
  checkPaths?: (solver: Solver, dt: number) => Promise<string>;
}

export async function checkSprings(ours: Solver, peer: Solver, soft: Scene): Promise<string> {
  const [start, end] = await ours(soft, async (flight) => [await flight(0), await flight(500)]);
  const peerEnd = await peer(soft, (flight) => flight(500));
  const [moved, apart] = [Math.max(...gaps(start, end)), Math.max(...gaps(end, peerEnd))];
  return requireAgreement(
    apart < 0.002 * moved,
    `on the same soft springs the two are ${apart.toPrecision(2)} m apart after a move of ${moved.toPrecision(2)} m`,
  );
}

/** Each setting that can hold the stretch, with its longest dt. */
async function search(settings: number[], solverWith: (setting: number) => Solver, specimen: Specimen) {
  const found: { setting: number; solver: Solver; dt: number; stretch: number }[] = [];
  for (const setting of settings) {
    const solver = solverWith(setting);
    const step = await longestStep(solver, specimen, found.at(-1)?.dt);
    if (step) found.push({ setting, solver, ...step });
  }
  requireAgreement(found.length > 0, `${found.length} of ${settings.length} settings hold the stretch`);
  return found;
}

/** Each side's cheapest settings that hold the stretch. */
async function choose(bench: Bench, { specimens, sceneWith, batches }: Workload) {
  const { backend, count } = bench;
  const ours = await search(ITERATIONS, (iterations) => ourSolver(bench, iterations), specimens[0]);
  const theirs = await search(RIGIDITIES, (rigidity) => peerSolver(bench, rigidity), specimens[0]);

  // A GPU needs the whole body to fill it.
  const trial = sceneWith(backend.hardware ? count : Math.min(count, 2 ** 14));
  const trials = await Promise.all(
    ours.map(({ setting, dt }) => backend.create({ ...trial, dt, iterations: setting })),
  );
  const sides = trials.map((each) => ({ work: each.scene.dt, run: () => each.enqueueSteps(batches[0]) }));
  const chosen = [
    ours[await fastest(backend.gpu, sides)],
    theirs.toSorted((one, other) => other.dt - one.dt)[0],
  ];
  for (const simulation of trials) simulation.dispose();

  const listed = (found: typeof ours) =>
    found.map(({ setting, dt }) => `${dt.toPrecision(3)} s at ${setting}`).join(', ');
  const notes = [
    `our longest dt, by iterations: ${listed(ours)}`,
    `the peer's, by k dt²/m: ${listed(theirs)}`,
  ];
  // The peer is spared this: far from the origin, rounding shakes its undamped springs, which is not their fault.
  const [own] = chosen;
  for (const specimen of specimens.slice(1))
    Object.assign(own, (await longestStep(own.solver, specimen, own.dt)) ?? { stretch: Infinity });
  for (const choice of chosen) {
    const share = choice.stretch / MOST_STRETCH;
    requireAgreement(share > 0.9 && share <= 1, `the search for dt ended at ${share} of the allowed stretch`);
  }
  return { chosen, notes };
}

async function* linkRows(bench: Bench, workload: Workload): AsyncGenerator<Row> {
  const { backend, three, count } = bench;
  const checks = [await checkSprings(ourSolver(bench, 1), peerSolver(bench), workload.soft)];
  const { chosen, notes } = await choose(bench, workload);
  const names = [`Halftwist, iterations = ${chosen[0].setting}`, `three.js, k dt²/m = ${chosen[1].setting}`];
  if (workload.checkPaths)
    for (const [side, { solver, dt }] of chosen.entries())
      checks.push(`${['our', "the peer's"][side]} ${await workload.checkPaths(solver, dt)}`);

  const scene = workload.sceneWith(count);
  const seeded = await backend.create({ ...scene, dt: chosen[1].dt });
  const peer = threeSprings(three, seeded.scene, await seeded.read(), chosen[1].setting);
  seeded.dispose();
  const ours = await backend.create({ ...scene, dt: chosen[0].dt, iterations: chosen[0].setting });
  for (const batch of workload.batches) {
    ours.reset();
    const runs = [() => ours.enqueueSteps(batch), () => peer.step(batch)];
    const sides = runs.map((run, side) => ({ run, work: batch * chosen[side].dt }));
    const { rates, findings: hash } = await race(backend.gpu, sides, () => stateHash(ours));
    await requireAllMoving(ours);
    const first = batch === workload.batches[0];
    const figures = chosen.flatMap(({ dt, stretch }, side) => [
      figure(
        names[side],
        's per simulated s',
        rates[side].map((rate) => 1 / rate),
      ),
      figure(
        '  links',
        'links/s',
        rates[side].map((rate) => (rate / dt) * linkCount(scene.bodies[0])),
      ),
      figure('  dt', 's', [dt]),
      figure('  worst stretch', '%', [100 * stretch]),
    ]);
    const target = first ? { atLeast: workload.atLeast } : undefined;
    yield {
      workload: `${workload.name}, ${batch} steps a batch`,
      figures: [...figures, figure('against three.js springs', '×', ratios(rates[0], rates[1]), target)],
      checked: checks.join('; '),
      hash,
      ...(first && { notes }),
    };
  }
  ours.dispose();
}

/** Against our own flight in steps so short that nothing stretches. */
export async function checkRopePaths(bench: Bench, solver: Solver, dt: number): Promise<string> {
  const [scene, steps, finer] = [tidalRopes(16 * ROPE_PARTICLES), Math.round(ROPE_FLIGHT / dt), 8];
  const found = await solver({ ...scene, dt }, (flight) => flight(steps));
  const exact = await ourSolver(bench, 1)({ ...scene, dt: dt / finer }, (flight) => flight(finer * steps));
  const astray = Math.max(...gaps(found, exact));
  return requireAgreement(
    astray < MOST_ASTRAY,
    `particles end within ${astray.toPrecision(2)} m of a flight at dt/${finer}`,
  );
}

export const ropeRows = (bench: Bench): AsyncGenerator<Row> =>
  linkRows(bench, {
    name: `${Math.round(bench.count / ROPE_PARTICLES)} ropes of ${ROPE_PARTICLES} in the strip's tide`,
    sceneWith: tidalRopes,
    soft: {
      ...tidalRopes(16 * ROPE_PARTICLES, { springConstant: 50, radius: 40, lay: 'random' }),
      dt: 0.004,
    },
    specimens: [{ scene: tidalRopes(32 * ROPE_PARTICLES), steps: (dt) => ROPE_FLIGHT / dt }],
    batches: [LONG_BATCH, FRAME_BATCH],
    atLeast: 3,
    checkPaths: (solver, dt) => checkRopePaths(bench, solver, dt),
  });

export function clothRows(bench: Bench): AsyncGenerator<Row> {
  const side = sideOf(bench.count);
  // The load's wave runs down the cloth and back at about a link a step.
  const strip = (rows: number): Specimen => ({ scene: hangingCloth(4, rows, side), steps: () => 3 * rows });
  return linkRows(bench, {
    name: `a hanging cloth of ${side} × ${side}`,
    sceneWith: squareCloth,
    soft: {
      ...hangingCloth(16, 16, 16, { stretch: { springConstant: 2000 }, velocity: [0.2, 0.5, 0] }),
      dt: 0.0003,
    },
    specimens: [strip(64), strip(side)],
    batches: [CLOTH_BATCH],
    atLeast: 1.4,
  });
}
