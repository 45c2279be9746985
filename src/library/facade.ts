import { GpuSimulation } from '../gpu/simulation.ts';
import { replaced, resolvePath } from '../scene/edit.ts';
import { parseScene } from '../scene/parse.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { pickColumns } from '../simulation/columns.ts';
import type { Simulation as Engine } from '../simulation/simulation.ts';
import { plain, refuse, requireKeys, requireObject, vector, whole } from './arguments.ts';
import type { Lease } from './backends.ts';
import type { Simulation } from './types.ts';

function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || Object.isFrozen(value)) return value;
  for (const part of Object.values(value as object)) frozen(part);
  return Object.freeze(value);
}

function duration(seconds: number): number {
  return typeof seconds === 'number' && seconds >= 0 ? seconds : refuse('seconds', seconds, '0 or more');
}

/** Tells errors in the work that `start` submits at once from those of whoever else uses the device. */
async function watched<Result>(device: GPUDevice | undefined, start: () => Promise<Result>): Promise<Result> {
  device?.pushErrorScope('validation');
  const work = start();
  const [error] = await Promise.all([device?.popErrorScope(), work.catch(() => {})]);
  if (error) throw new Error(`The GPU reported an error: ${error.message}`);
  return work;
}

/** The public face of a simulation: it checks arguments, and lets nothing internal out. */
export function facadeOf(engine: Engine, lease: Lease): Simulation {
  const { backend, device } = lease;
  let disposed = false;
  const live = (): Engine => {
    if (disposed) throw new Error('The simulation has been disposed.');
    return engine;
  };
  const particle = (id: number): number => whole('id', id, engine.count - 1);
  /** Work that is cut short by `dispose` says so, and not that the device was lost. */
  const submitting = <Result>(start: () => Promise<Result>): Promise<Result> => {
    live();
    return watched(device, start).finally(live);
  };

  return Object.freeze<Simulation>({
    backend: backend.kind,
    adapter: backend.adapter,
    device,
    count: engine.count,
    get scene() {
      return frozen(engine.scene);
    },
    get steps() {
      return engine.steps;
    },
    get time() {
      return engine.time;
    },
    async step(steps = 1) {
      whole('steps', steps, MAX_STEPS - engine.steps);
      await submitting(() => engine.step(steps));
    },
    set(changes) {
      requireObject('changes', changes, "values by path, such as { 'forces.mobius.gm': 80 }");
      let document: unknown = live().scene;
      for (const [path, value] of Object.entries(changes)) {
        if (value === undefined) refuse(path, value, 'a value, or null for the default');
        document = replaced(document, resolvePath(document, path), plain(value, [path]) ?? undefined);
      }
      engine.update(parseScene(document));
    },
    reset: () => live().reset(),
    async read(range = {}) {
      requireKeys('range', range, ['firstId', 'count']);
      const firstId = whole('range.firstId', range.firstId ?? 0, engine.count);
      const count = whole('range.count', range.count ?? engine.count - firstId, engine.count - firstId);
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
      live().hold(particle(id), vector('position', position), duration(seconds)),
    release: (id, velocity = [0, 0, 0]) => live().release(particle(id), vector('velocity', velocity)),
    moveAnchor: (id, position, seconds = 0) =>
      live().moveAnchor(particle(id), vector('position', position), duration(seconds)),
    dispose() {
      if (disposed) return;
      disposed = true;
      engine.dispose();
      lease.close();
    },
  });
}
