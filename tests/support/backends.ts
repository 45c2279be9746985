import { cpuBackend } from '../../src/cpu/backend.ts';
import { GpuBackend } from '../../src/gpu/backend.ts';
import { openDawn } from '../../src/node/dawn.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { withSimulation, type Backend } from '../../src/simulation/backend.ts';
import { runSteps } from '../../src/simulation/run.ts';
import { readRows } from '../../src/validate/sample.ts';

/**
 * One device for all the files that a worker runs, so that each kernel is compiled once. A test that breaks a device
 * must open its own. Without an adapter, using `gpu` or `gpuBackend` throws, so the CPU's tests still run.
 */
const opened = await openDawn().catch((error: Error) => error);

/** An object with only these properties. Reading any other throws the reason that no device could be opened. */
const unavailable = (properties = {}) =>
  new Proxy(properties, {
    get: (target, key) => {
      if (key in target || typeof key === 'symbol') return target[key];
      throw opened;
    },
  });

export const gpu = opened instanceof Error ? unavailable() : opened;
export const gpuBackend = opened instanceof Error ? unavailable({ kind: 'gpu' }) : new GpuBackend(gpu);
export const BACKENDS: Backend[] = [cpuBackend, gpuBackend];

export const sceneOf = (scene: object) => parseScene({ version: 1, ...scene });

export const point = (position: number[], velocity = [0, 0, 0]) => [
  { type: 'points', positions: [position], velocities: [velocity] },
];

/** Every particle's state after `seconds`. */
export function simulate(backend: Backend, document: object, seconds: number) {
  const scene = sceneOf(document);
  return withSimulation(backend, scene, async (simulation) => {
    await runSteps(simulation, Math.round(seconds / scene.dt));
    return readRows(simulation);
  });
}

export function distance({ x, y, z }: { x: number; y: number; z: number }, to: number[]) {
  return Math.hypot(x - to[0], y - to[1], z - to[2]);
}
