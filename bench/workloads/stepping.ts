import type { GpuSimulation } from '../../src/gpu/simulation.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import type { Simulation } from '../../src/simulation/simulation.ts';
import { figure, race, ratios, requireAgreement, type Bench, type Row, type Side } from '../measure.ts';
import { orbiting, sceneOf } from '../scenes.ts';
import { threeSteps } from '../peers/three-steps.ts';

export const [LONG_BATCH, FRAME_BATCH] = [64, 4];

export const stepping = (simulation: GpuSimulation, steps: number): Side => ({
  work: simulation.count * steps,
  run: () => simulation.enqueueSteps(steps),
});

/** A particle that has stopped costs nothing, so it would flatter a rate. */
export async function requireAllMoving(simulation: Simulation): Promise<void> {
  const { moving, fates } = await simulation.countFates();
  requireAgreement(
    moving === simulation.count && fates.invalid === 0,
    `${moving} of ${simulation.count} took every step, and ${fates.invalid} are invalid`,
  );
}

function requireSamePlaces(ours: ArrayLike<number>, peer: Float32Array): string {
  const count = ours.length / 3;
  let close = 0;
  for (let id = 0; id < count; id++) {
    if ([0, 1, 2].every((axis) => Math.abs(ours[3 * id + axis] - peer[4 * id + axis]) < 1e-3)) close++;
  }
  return requireAgreement(close >= 0.999 * count, `${close} of ${count} positions within 1 mm`);
}

/** The timed flights never end or come near the strip, so the peer is also tried on jumps off it. */
export async function checkJumps(
  { backend, three }: Bench,
  looped: number,
  peerOf = threeSteps,
): Promise<string> {
  const scene = sceneOf({
    forces: { mobius: {} },
    bodies: [{ type: 'edge-launch', count: 2048, exits: ['running-jump'] }],
    fates: { escapeRadius: 45 },
  });
  const ours = await backend.create(scene);
  const peer = peerOf(three, scene, await ours.read(), looped);
  await ours.step(512);
  peer.step(512);
  const places = requireSamePlaces((await ours.read()).position, await peer.read());
  // The peer finds a fate one step later.
  await ours.step(2559);
  peer.step(2560);
  const [{ fate, count }, theirs, { fates }] = [
    await ours.read(),
    await peer.read(),
    await ours.countFates(),
  ];
  ours.dispose();
  const same = fate.filter((code, id) => code === theirs[4 * id + 3]).length;
  return requireAgreement(
    same >= 0.995 * count && fates.landed > 0 && fates.escaped > 0,
    `in running jumps, ${places} after 2 s and ${same} fates equal after 12 s`,
  );
}

export async function* steppingRows(bench: Bench): AsyncGenerator<Row> {
  const { backend, three, count } = bench;
  const oneAtATime = await checkJumps(bench, 1);
  for (const batch of [LONG_BATCH, FRAME_BATCH]) {
    const jumps = [oneAtATime, await checkJumps(bench, batch)];
    const ours = await backend.create(orbiting(count));
    const start = await ours.read();
    const peers = [1, batch].map((looped) => threeSteps(three, ours.scene, start, looped));
    const sides = peers.map((peer) => ({ work: count * batch, run: () => peer.step(batch) }));
    const { rates, findings } = await race(backend.gpu, [stepping(ours, batch), ...sides], async () => {
      const { position } = await ours.read();
      const found = peers.map(
        async (peer, at) => `${requireSamePlaces(position, await peer.read())}; ${jumps[at]}`,
      );
      const [plain, looped] = await Promise.all(found);
      return { checked: `a dispatch a step: ${plain}. Looped: ${looped}`, hash: await stateHash(ours) };
    });
    await requireAllMoving(ours);
    ours.dispose();
    const [own, plain, looped] = rates;
    const target = (atLeast: number) => (batch === LONG_BATCH ? { atLeast } : undefined);
    yield {
      workload: `${count} free particles, ${batch} steps a batch`,
      figures: [
        figure('Halftwist', 'particle-steps/s', own),
        figure('three.js, a dispatch a step', 'particle-steps/s', plain),
        figure('three.js, looped in its kernel', 'particle-steps/s', looped),
        figure('against a dispatch a step', '×', ratios(own, plain), target(5)),
        figure('against the looped kernel', '×', ratios(own, looped), target(1.5)),
      ],
      ...findings,
    };
  }
}
