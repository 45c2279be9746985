import { GpuSimulation } from '../gpu/simulation.ts';
import { isLinked } from '../scene/bodies/index.ts';
import { replaced, resolvePath } from '../scene/edit.ts';
import { parseScene } from '../scene/parse.ts';
import { diagnoseScene } from '../scene/warnings/index.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { pickColumns } from '../simulation/columns.ts';
import type { Diagnosis } from '../simulation/accuracy/diagnose.ts';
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
import { GrabLog } from './grab-log.ts';
import { internals, type Internals } from './internals.ts';
import { toStates } from './states.ts';
import type { Simulation } from './types.ts';
import type { WarningReporter } from './warning-reporter.ts';

export function deepFreeze<Value>(value: Value): Value {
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
export function publicSimulation(
  simulation: InternalSimulation,
  handle: BackendHandle,
  reporter: WarningReporter,
): Simulation {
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
  /** The code that words a warning is loaded only once there may be one. */
  const diagnose = async (): Promise<Diagnosis> => {
    if (!simulation.scene.bodies.some(isLinked)) {
      const { stepTooLong, roundingLoss } = await runChecked(() => simulation.countFates());
      if (stepTooLong + roundingLoss === 0) return { stepTooLong, roundingLoss, warnings: [] };
    }
    const accuracy = await import('../simulation/accuracy/diagnose.ts');
    return runChecked(() => accuracy.diagnose(simulation));
  };
  const grabs = new GrabLog();
  let measuredAt = 0;
  /** Reports the calls that had no effect, and measures the accuracy if `measures`. */
  const warn = async (measures: boolean): Promise<void> => {
    if (!grabs.isChecked) reporter.report(await runChecked(() => grabs.check(simulation)));
    if (!measures) return;
    measuredAt = simulation.steps;
    reporter.report((await diagnose()).warnings);
  };
  let users = 0;
  const own: Internals = {
    handle,
    reporter,
    runChecked,
    current: undisposed,
    events: new EventTarget(),
    isInUse: () => users > 0,
    exclusively(work) {
      users++;
      return work().finally(() => users--);
    },
    // Measuring whenever the steps have doubled costs a program that steps on every frame next to nothing.
    afterSteps: () => warn(simulation.steps > 2 * measuredAt),
  };

  const facade = Object.freeze<Simulation>({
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
      await own.exclusively(async () => runChecked(() => simulation.step(steps)));
      await own.afterSteps();
    },
    set(changes) {
      requireObject('changes', changes, "values by path, such as { 'forces.mobius.gm': 80 }");
      let document: unknown = undisposed().scene;
      for (const [path, value] of Object.entries(changes)) {
        if (value === undefined) refuse(path, value, 'a value, or null for the default');
        document = replaced(document, resolvePath(document, path), toJsonValue(value, [path]) ?? undefined);
      }
      simulation.update(parseScene(document));
      own.events.dispatchEvent(new Event('set'));
      reporter.report(diagnoseScene(simulation.scene));
    },
    reset() {
      undisposed().reset();
      grabs.clear();
      measuredAt = 0;
    },
    async read(range = {}) {
      requireKeys('range', range, ['firstId', 'count']);
      const firstId = requireWholeNumber('range.firstId', range.firstId ?? 0, simulation.count);
      const count = requireWholeNumber(
        'range.count',
        range.count ?? simulation.count - firstId,
        simulation.count - firstId,
      );
      const snapshot = await runChecked(() => simulation.read({ firstId, count }));
      await warn(reporter.unreportedFlags().some((flag) => snapshot[flag].includes(1)));
      return { firstId, count, ...pickColumns(snapshot, 'library') };
    },
    async write(states) {
      const given = toStates(states, undisposed().count);
      await own.exclusively(async () => (await import('./write.ts')).write(own, given));
    },
    async fates() {
      const counts = await runChecked(() => simulation.countFates());
      await warn(reporter.unreportedFlags().some((flag) => counts[flag] > 0));
      return counts.fates;
    },
    async accuracy() {
      const { warnings, ...counts } = await diagnose();
      return { ...counts, warnings: [...diagnoseScene(simulation.scene), ...warnings] };
    },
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
    hold(id, position, seconds = 0) {
      undisposed().hold(requireId(id), toVector('position', position), requireDuration(seconds));
      grabs.noteHold(id);
    },
    release(id, velocity = [0, 0, 0]) {
      undisposed().release(requireId(id), toVector('velocity', velocity));
      grabs.noteRelease(id);
    },
    moveAnchor: (id, position, seconds = 0) =>
      undisposed().moveAnchor(requireId(id), toVector('position', position), requireDuration(seconds)),
    dispose() {
      if (disposed) return;
      disposed = true;
      own.events.dispatchEvent(new Event('dispose'));
      simulation.dispose();
      handle.close();
    },
  });
  internals.set(facade, own);
  return facade;
}
