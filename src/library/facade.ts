import { GpuSimulation } from '../gpu/simulation.ts';
import { replaced, resolvePath } from '../scene/edit.ts';
import { parseScene } from '../scene/parse.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { pickColumns } from '../simulation/columns.ts';
import type { Simulation as Engine } from '../simulation/simulation.ts';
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

/** Tells errors in the work that `start` submits at once from those of whoever else uses the device. */
async function withErrorScope<Result>(
  device: GPUDevice | undefined,
  start: () => Promise<Result>,
): Promise<Result> {
  device?.pushErrorScope('validation');
  const work = start();
  const [error] = await Promise.all([device?.popErrorScope(), work.catch(() => {})]);
  if (error) throw new Error(`The GPU reported an error: ${error.message}`);
  return work;
}

/** The public face of a simulation: it checks arguments, and lets nothing internal out. */
export function publicSimulation(engine: Engine, lease: BackendHandle): Simulation {
  const { backend, device } = lease;
  let disposed = false;
  const live = (): Engine => {
    if (disposed) throw new Error('The simulation has been disposed.');
    return engine;
  };
  const particle = (id: number): number => requireWholeNumber('id', id, engine.count - 1);
  /** Work that is cut short by `dispose` says so, and not that the device was lost. */
  const submitting = <Result>(start: () => Promise<Result>): Promise<Result> => {
    live();
    return withErrorScope(device, start).finally(live);
  };

  return Object.freeze<Simulation>({
    backend: backend.kind,
    adapter: backend.adapter,
    device,
    count: engine.count,
    get scene() {
      return deepFreeze(engine.scene);
    },
    get steps() {
      return engine.steps;
    },
    get time() {
      return engine.time;
    },
    async step(steps = 1) {
      requireWholeNumber('steps', steps, MAX_STEPS - engine.steps);
      await submitting(() => engine.step(steps));
    },
    set(changes) {
      requireObject('changes', changes, "values by path, such as { 'forces.mobius.gm': 80 }");
      let document: unknown = live().scene;
      for (const [path, value] of Object.entries(changes)) {
        if (value === undefined) refuse(path, value, 'a value, or null for the default');
        document = replaced(document, resolvePath(document, path), toJsonValue(value, [path]) ?? undefined);
      }
      engine.update(parseScene(document));
    },
    reset: () => live().reset(),
    async read(range = {}) {
      requireKeys('range', range, ['firstId', 'count']);
      const firstId = requireWholeNumber('range.firstId', range.firstId ?? 0, engine.count);
      const count = requireWholeNumber(
        'range.count',
        range.count ?? engine.count - firstId,
        engine.count - firstId,
      );
      const snapshot = await submitting(() => engine.read({ firstId, count }));
      return { firstId, count, ...pickColumns(snapshot, 'library') };
    },
    fates: async () => (await submitting(() => engine.countFates())).fates,
    positionBuffers() {
      const running = live();
      if (!(running instanceof GpuSimulation))
        throw new Error('The simulation runs on the CPU, and has no buffers on a GPU. Use read().');
      return running.partitions.map(({ positions: buffer, layouts: { PositionStatus }, firstId, count }) => ({
        buffer,
        offset: PositionStatus.fields.position!.offset,
        stride: PositionStatus.size,
        firstId,
        count,
      }));
    },
    hold: (id, position, seconds = 0) =>
      live().hold(particle(id), toVector('position', position), requireDuration(seconds)),
    release: (id, velocity = [0, 0, 0]) => live().release(particle(id), toVector('velocity', velocity)),
    moveAnchor: (id, position, seconds = 0) =>
      live().moveAnchor(particle(id), toVector('position', position), requireDuration(seconds)),
    dispose() {
      if (disposed) return;
      disposed = true;
      engine.dispose();
      lease.close();
    },
  });
}
