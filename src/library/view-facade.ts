import { InputError, messageOf } from '../core/errors.ts';
import type { CpuSimulation } from '../cpu/simulation.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import { GpuSimulation } from '../gpu/simulation.ts';
import { parseScene } from '../scene/parse.ts';
import { addControls, fixLayout } from '../view/embedding.ts';
import type { Picture } from '../view/picture.ts';
import { ViewLoop } from '../view/view-loop.ts';
import { requireObject, toJsonValue } from './arguments.ts';
import { deepFreeze } from './facade.ts';
import { internalsOf, type Internals } from './internals.ts';
import type { Camera, Simulation, View } from './types.ts';

const canvasesInUse = new WeakSet<HTMLCanvasElement>();

function contextOf(canvas: HTMLCanvasElement, kind: 'webgpu' | '2d'): unknown {
  const context: unknown = canvas.getContext(kind, { alpha: false });
  if (context) return context;
  throw new InputError(`canvas: found one with another kind of context than ${kind}; allowed: a new canvas`);
}

async function pictureOf(canvas: HTMLCanvasElement, { current, handle }: Internals): Promise<Picture> {
  const simulation = current();
  if (simulation instanceof GpuSimulation) {
    contextOf(canvas, 'webgpu');
    return (await import('../view/gpu-picture.ts')).gpuPicture(
      (handle.backend as GpuBackend).gpu,
      simulation,
      canvas,
    );
  }
  const context = contextOf(canvas, '2d') as CanvasRenderingContext2D;
  return (await import('../view/cpu-picture.ts')).cpuPicture(simulation as CpuSimulation, context);
}

function changedCamera(camera: Camera, changes: Partial<Camera>): Camera {
  requireObject('camera', changes, 'an object with any of target, distance, azimuthDeg and elevationDeg');
  const given = Object.entries(toJsonValue(changes, ['camera']) as object).filter(
    ([, value]) => value !== undefined,
  );
  return parseScene({ version: 1, bodies: [], view: { camera: { ...camera, ...Object.fromEntries(given) } } })
    .view.camera;
}

/** Wraps a view's loop in the library's API. The view ends with its simulation, or at the first failure. */
export async function publicView(
  canvas: HTMLCanvasElement,
  simulation: Simulation,
  controls: boolean,
  onError: (error: Error) => void,
): Promise<View> {
  const internals = internalsOf(simulation);
  if (canvasesInUse.has(canvas))
    throw new InputError(
      'canvas: found one that has a view; allowed: another canvas, or this one once its view is disposed',
    );
  canvasesInUse.add(canvas);
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const onEnd = (action: () => void): void =>
    signal.aborted ? action() : signal.addEventListener('abort', action);
  const dispose = (): void => lifetime.abort(new Error('The view has been disposed.'));
  onEnd(() => canvasesInUse.delete(canvas));
  internals.events.addEventListener(
    'dispose',
    () => lifetime.abort(new Error('The simulation has been disposed.')),
    { signal },
  );

  let isReady = false;
  const onFailure = (cause: unknown): void => {
    if (signal.aborted) return;
    const error = cause instanceof Error ? cause : new Error(messageOf(cause));
    lifetime.abort(error);
    if (isReady) onError(error);
  };

  try {
    const picture = await pictureOf(canvas, internals);
    onEnd(() => picture.dispose());
    signal.throwIfAborted();
    void picture.failed?.then(onFailure);
    const loop = new ViewLoop(canvas, picture, {
      isInUse: internals.isInUse,
      afterSteps: () => void internals.afterSteps().catch(onFailure),
      reset: () => simulation.reset(),
      onFailure,
    });
    onEnd(() => loop.stop());
    fixLayout(canvas, signal);
    if (controls) addControls(canvas, (move) => (loop.camera = move(loop.followScene())), signal);

    const view = Object.freeze<View>({
      get camera() {
        return deepFreeze(loop.followScene());
      },
      set camera(changes) {
        signal.throwIfAborted();
        loop.camera = changedCamera(loop.followScene(), changes);
      },
      get playing() {
        return loop.playing;
      },
      play() {
        signal.throwIfAborted();
        loop.playing = true;
      },
      pause() {
        loop.playing = false;
      },
      async draw() {
        while (!loop.isPrepared) await loop.prepare();
        signal.throwIfAborted();
        loop.draw();
      },
      dispose,
    });
    await view.draw();
    isReady = true;
    return view;
  } catch (error) {
    onFailure(error);
    throw signal.reason;
  }
}
