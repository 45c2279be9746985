import type { WebGPURenderer } from 'three/webgpu';
import type { GpuBackend } from '../../src/gpu/backend.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { race, requireAgreement, type Comparison } from './measure.ts';
import { threeSteps } from './three-steps.ts';

async function bothSides(backend: GpuBackend, three: WebGPURenderer, count: number, escapeRadius: number) {
  const scene = parseScene({
    version: 1,
    forces: { mobius: {} },
    bodies: [{ type: 'edge-launch', count, exits: ['running-jump'] }],
    fates: { escapeRadius },
  });
  const ours = await backend.create(scene);
  return { ours, theirs: threeSteps(three, scene, await ours.read()) };
}

/** The timed flights are too short to end, so fates are compared on longer ones. */
export async function checkFates(backend: GpuBackend, three: WebGPURenderer): Promise<string> {
  const { ours, theirs } = await bothSides(backend, three, 2048, 45);
  await ours.step(3000);
  theirs.step(3001);
  const [{ fate, count }, peer, { fates }] = [await ours.read(), await theirs.read(), await ours.census()];
  ours.dispose();
  const same = fate.filter((code, id) => code === peer[4 * id + 3]).length;
  return requireAgreement(
    same >= 0.995 * count && fates.landed > 0 && fates.escaped > 0,
    `${same} of ${count} fates are the same after 12 s (${fates.landed} landed, ${fates.escaped} escaped)`,
  );
}

export async function compareStepping(
  backend: GpuBackend,
  three: WebGPURenderer,
  count: number,
  batch: number,
): Promise<Comparison> {
  const { ours, theirs } = await bothSides(backend, three, count, 200);
  const rates = await race(
    backend.gpu.device,
    count * batch,
    () => ours.step(batch),
    () => theirs.step(batch),
  );

  const [{ position }, peer, { moving }] = [await ours.read(), await theirs.read(), await ours.census()];
  let close = 0;
  for (let id = 0; id < count; id++) {
    if ([0, 1, 2].every((axis) => Math.abs(position[3 * id + axis] - peer[4 * id + axis]) < 1e-3)) close++;
  }
  const agreement = requireAgreement(
    close >= 0.999 * count && moving === count,
    `${close} of ${count} positions are within 1 mm, and ${moving} took every step`,
  );
  const hash = await stateHash(ours);
  ours.dispose();
  return {
    workload: `${batch} steps a batch`,
    unit: 'particle-steps/s',
    peer: 'three.js TSL, one dispatch a step',
    ...rates,
    agreement,
    hash,
  };
}
