import { cached } from '../../core/cache.ts';
import { sceneCost } from '../../scene/cost.ts';
import type { Run } from '../run.ts';
import type { Session } from '../session.ts';
import type { Engine, EngineStatus } from './engine.ts';
import { FramePacer } from '../../view/frame-pacer.ts';
import { ResolutionGovernor } from '../../view/quality.ts';
import { renderSize } from '../../view/render-size.ts';

const STATUS_INTERVAL_MS = 400;

export interface Rates {
  framesPerSecond: number;
  particleStepsPerSecond: number;
  /** Simulated seconds per real second. */
  playbackSpeed: number;
}

/** Steps and draws once per display frame. It never waits for the GPU: a frame that would have to is skipped. */
export function startFrameLoop(
  session: Session,
  stage: HTMLElement,
  onFrame: () => void,
  onStatus: (status: EngineStatus, rates: Rates, run: Run) => void,
): void {
  let paced: { engine: Engine; pacer: FramePacer } | undefined;
  let shownRun: Run | undefined;
  let repeatedRun: Run | undefined;
  let stale = true;
  let lastFrameAt = performance.now();
  let frames = 0;
  let isReadingStatus = false;
  let last = { readAt: -Infinity, frames, time: 0, particleSteps: 0 };

  const markStale = (): boolean => (stale = true);
  for (const type of ['change', 'framing']) session.addEventListener(type, markStale);
  new ResizeObserver(markStale).observe(stage);

  async function updateStatus(engine: Engine): Promise<void> {
    isReadingStatus = true;
    const [framesSoFar, run] = [frames, shownRun!];
    const result = await engine.readStatus();
    const readAt = performance.now();
    const perSecond = (change: number): number => (1000 * Math.max(change, 0)) / (readAt - last.readAt);
    onStatus(
      result,
      {
        framesPerSecond: perSecond(framesSoFar - last.frames),
        particleStepsPerSecond: perSecond(result.particleSteps - last.particleSteps),
        playbackSpeed: perSecond(result.time - last.time),
      },
      run,
    );
    last = { ...result, readAt, frames: framesSoFar };
  }

  function frame(engine: Engine, now: number): void {
    const { scene, run } = session;
    const paused =
      session.paused || session.isPlacingBody || (session.urgentJobs > 0 && engine.kind === 'software');
    const onFailure = (error: unknown): void => session.fail(engine, error);
    if (paced?.engine !== engine) paced = { engine, pacer: new FramePacer(engine.minFrameWork) };
    // Other particles may be lighter than the last.
    const governor = cached(
      scene.bodies,
      `resolution within ${engine.maxPixels}`,
      () => new ResolutionGovernor(engine.maxPixels),
    );
    const size = renderSize(stage, governor.maxPixels);
    if (size && !paused && engine.kind === 'hardware') governor.note(engine.busy, size.width * size.height);
    if (size && !engine.busy && (stale || !paused)) {
      const pacing = {
        dt: scene.dt,
        playbackSpeed: scene.view.playbackSpeed,
        stepCost: sceneCost(scene) * Math.max(1, scene.view.compare.length),
      };
      // A run's first frame takes no steps, so that it shows the initial state.
      const played =
        paused || shownRun !== run ? 0 : paced.pacer.stepsAfter((now - lastFrameAt) / 1000, pacing);
      const steps = Math.min(run.queuedSteps + played, run.stopAtStep - run.steps);
      shownRun = run;
      run.queuedSteps = 0;
      run.steps += steps;
      run.time += steps * scene.dt;
      engine.frame(steps, size, session.framing);
      onFrame();
      if (run.steps === run.stopAtStep) session.dispatchEvent(new Event('stop'));
      if (run.isHolding) run.grabbedAt = run.time;
      // What the user has thrown gets a whole round to play out.
      const { repeatAfter } = scene.view;
      if (
        !paused &&
        repeatAfter > 0 &&
        run.time >= (run.grabbedAt ?? 0) + repeatAfter &&
        repeatedRun !== run
      ) {
        repeatedRun = run;
        session.reset().catch(onFailure);
      }
      stale = false;
      lastFrameAt = now;
      frames++;
    }
    if (paused) lastFrameAt = now;
    if (!isReadingStatus && frames > last.frames && now - last.readAt > STATUS_INTERVAL_MS)
      updateStatus(engine)
        .catch(onFailure)
        .finally(() => (isReadingStatus = false));
  }

  requestAnimationFrame(function tick(now): void {
    requestAnimationFrame(tick);
    try {
      if (session.isExporting || session.failure) lastFrameAt = now;
      else frame(session.engine, now);
    } catch (error) {
      session.fail(session.engine, error);
    }
  });
}
