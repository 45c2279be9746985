import { GpuSimulation } from '../gpu/simulation.ts';
import { replaced, resolvePath } from '../scene/edit.ts';
import { parseScene } from '../scene/parse.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { pickColumns } from '../simulation/columns.ts';
import type { Simulation as InternalSimulation } from '../simulation/simulation.ts';
import {
  toJsonValue,
  refuse,
  requireKeys,
  requireObject,
  toVector,
  requireWholeNumber,
} from './arguments.ts';
import type { BackendHandle } from './backends.ts';
import type { Simulation } from './types.ts';

function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || Object.isFrozen(value)) return value;
  for (const part of Object.values(value as object)) deepFreeze(part);
  return Object.freeze(value);
}

function requireDuration(seconds: number): number {
  return typeof seconds === 'number' && seconds >= 0 ? seconds : refuse('seconds', seconds, '0 or more');
}

/**
 * Rejects on a validation error in the work that `submit` issues synchronously. The error scope keeps such errors
 * apart from the caller's own on a shared device.
 */
async function withErrorScope<Result>(
  device: GPUDevice | undefined,
  submit: () => Promise<Result>,
): Promise<Result> {
  device?.pushErrorScope('validation');
  const work = submit();
  const [error] = await Promise.all([device?.popErrorScope(), work.catch(() => {})]);
  if (error) throw new Error(`The GPU reported an error: ${error.message}`);
  return work;
}

/** Wraps a simulation in the library's API, which checks every argument and exposes no internal object. */
export function publicSimulation(simulation: InternalSimulation, handle: BackendHandle): Simulation {
  const { backend, device } = handle;
  let disposed = false;
  const undisposed = (): InternalSimulation => {
    if (disposed) throw new Error('The simulation has been disposed.');
    return simulation;
  };
  const requireId = (id: number): number => requireWholeNumber('id', id, simulation.count - 1);
  /** Work that `dispose` interrupts rejects as disposed, and not as a lost device. */
  const runChecked = <Result>(submit: () => Promise<Result>): Promise<Result> => {
    undisposed();
    return withErrorScope(device, submit).finally(undisposed);
  };

  return Object.freeze<Simulation>({
    backend: backend.kind,
    adapter: backend.adapter,
    device,
    count: simulation.count,
    get scene() {
      return deepFreeze(simulation.scene);
    },
    get steps() {
      return simulation.steps;
    },
    get time() {
      return simulation.time;
    },
    async step(steps = 1) {
      requireWholeNumber('steps', steps, MAX_STEPS - simulation.steps);
      await runChecked(() => simulation.step(steps));
    },
    set(changes) {
      requireObject('changes', changes, "values by path, such as { 'forces.mobius.gm': 80 }");
      let document: unknown = undisposed().scene;
      for (const [path, value] of Object.entries(changes)) {
        if (value === undefined) refuse(path, value, 'a value, or null for the default');
        document = replaced(document, resolvePath(document, path), toJsonValue(value, [path]) ?? undefined);
      }
      simulation.update(parseScene(document));
    },
    reset: () => undisposed().reset(),
    async read(range = {}) {
      requireKeys('range', range, ['firstId', 'count']);
      const firstId = requireWholeNumber('range.firstId', range.firstId ?? 0, simulation.count);
      const count = requireWholeNumber(
        'range.count',
        range.count ?? simulation.count - firstId,
        simulation.count - firstId,
      );
      const snapshot = await runChecked(() => simulation.read({ firstId, count }));
      return { firstId, count, ...pickColumns(snapshot, 'library') };
    },
    fates: async () => (await runChecked(() => simulation.countFates())).fates,
    positionBuffers() {
      const current = undisposed();
      if (!(current instanceof GpuSimulation))
        throw new Error('The simulation runs on the CPU, and has no buffers on a GPU. Use read().');
      return current.partitions.map(({ positions: buffer, layouts: { PositionStatus }, firstId, count }) => ({
        buffer,
        offset: PositionStatus.fields.position!.offset,
        stride: PositionStatus.size,
        firstId,
        count,
      }));
    },
    hold: (id, position, seconds = 0) =>
      undisposed().hold(requireId(id), toVector('position', position), requireDuration(seconds)),
    release: (id, velocity = [0, 0, 0]) =>
      undisposed().release(requireId(id), toVector('velocity', velocity)),
    moveAnchor: (id, position, seconds = 0) =>
      undisposed().moveAnchor(requireId(id), toVector('position', position), requireDuration(seconds)),
    dispose() {
      if (disposed) return;
      disposed = true;
      simulation.dispose();
      handle.close();
    },
  });
}
