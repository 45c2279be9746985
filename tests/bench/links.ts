import type { WebGPURenderer } from 'three/webgpu';
import { Vec3 } from '../../src/cpu/vector.ts';
import type { GpuBackend } from '../../src/gpu/backend.ts';
import { kindsOf, linkCount } from '../../src/scene/links/linkage.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { race, requireAgreement, type Comparison } from './measure.ts';
import { threeSprings } from './three-springs.ts';

const STEPS_PER_ROUND = 4;
const LOOKS = 16;

interface Workload {
  name: string;
  timed: object;
  /** Fewer ropes or columns under the same load, so that they can be run until they are at their longest. */
  loaded: object;
  loadedSteps: number;
  /** From a particle to the next along the loaded links, and whether there is one. */
  stride: number;
  hasNext: (id: number) => boolean;
  /** Springs that both sides can take as they are. */
  soft: object;
}

async function bothSides(backend: GpuBackend, three: WebGPURenderer, document: object) {
  const scene = parseScene({ version: 1, ...document });
  const ours = await backend.create(scene);
  const theirs = threeSprings(three, scene, await ours.read());
  const positionsAfter = async (steps: number): Promise<ArrayLike<number>[]> => {
    await ours.step(steps);
    theirs.step(steps);
    return [(await ours.read()).position, await theirs.positions()];
  };
  return { ours, theirs, positionsAfter };
}

function gaps(one: ArrayLike<number>, other: ArrayLike<number>, stride = 0): number[] {
  return Array.from({ length: one.length / 3 - stride }, (_, id) =>
    new Vec3().load(one, id).distanceTo(new Vec3().load(other, id + stride)),
  );
}

async function compare(backend: GpuBackend, three: WebGPURenderer, workload: Workload): Promise<Comparison> {
  const soft = await bothSides(backend, three, workload.soft);
  const [start, [ended, peerEnded]] = [(await soft.ours.read()).position, await soft.positionsAfter(500)];
  const [moved, apart] = [Math.max(...gaps(start, ended)), Math.max(...gaps(ended, peerEnded))];
  const agreement = requireAgreement(
    apart < 0.002 * moved,
    `on the same soft springs, positions are within ${apart.toPrecision(2)} m after a move of ${moved.toPrecision(2)} m`,
  );

  const loaded = await bothSides(backend, three, workload.loaded);
  const restLength = kindsOf(loaded.ours.scene.bodies[0])[0].restLength!;
  let stretches = [0, 0];
  for (let look = 0; look < LOOKS; look++) {
    stretches = (await loaded.positionsAfter(workload.loadedSteps / LOOKS)).map((positions, side) => {
      const lengths = gaps(positions, positions, workload.stride).filter((_, id) => workload.hasNext(id));
      return Math.max(stretches[side], Math.max(...lengths) / restLength - 1);
    });
  }

  const { ours, theirs } = await bothSides(backend, three, workload.timed);
  const rates = await race(
    backend.gpu.device,
    linkCount(ours.scene.bodies[0]) * STEPS_PER_ROUND,
    () => ours.step(STEPS_PER_ROUND),
    () => theirs.step(STEPS_PER_ROUND),
  );
  const hash = await stateHash(ours);
  for (const simulation of [ours, soft.ours, loaded.ours]) simulation.dispose();
  return {
    workload: workload.name,
    unit: 'links/s',
    peer: 'three.js TSL springs, a force pass and a gather pass',
    ...rates,
    stretch: { ours: stretches[0], theirs: stretches[1] },
    agreement,
    hash,
  };
}

export function compareRopes(backend: GpuBackend, three: WebGPURenderer, count: number): Promise<Comparison> {
  const ropes = (number: number, more = {}) => ({
    forces: { mobius: {} },
    bodies: [{ type: 'ropes', count: 32 * number, length: 8, shape: 'ring', radius: 40, ...more }],
  });
  return compare(backend, three, {
    name: `${count >> 5} ropes of 32 in the Möbius field`,
    timed: ropes(count >> 5),
    loaded: ropes(64),
    loadedSteps: 1024,
    stride: 1,
    hasNext: (id) => id % 32 < 31,
    soft: ropes(16, { springConstant: 50 }),
  });
}

export function compareCloth(backend: GpuBackend, three: WebGPURenderer, count: number): Promise<Comparison> {
  const side = Math.floor(Math.sqrt(count));
  const hanging = (columns: number, rows: number, more = {}) => ({
    dt: 0.0001,
    forces: { gravity: {} },
    bodies: [
      {
        type: 'cloth',
        columns,
        rows,
        across: [(columns - 1) / 50, 0, 0],
        down: [0, 0, (1 - rows) / 50],
        pinnedAt: ['top'],
        ...more,
      },
    ],
  });
  return compare(backend, three, {
    name: `a hanging cloth of ${side} × ${side}`,
    timed: hanging(side, side),
    loaded: hanging(4, side),
    // The load's wave runs down the cloth and back at about a link a step.
    loadedSteps: LOOKS * Math.ceil((2.5 * side) / LOOKS),
    stride: 4,
    hasNext: () => true,
    soft: { ...hanging(16, 16, { stretch: { springConstant: 2000 }, velocity: [0.2, 0.5, 0] }), dt: 0.0003 },
  });
}
