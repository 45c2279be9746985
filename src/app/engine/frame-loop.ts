import { maxScaleOf, scaleSize, type Size } from '../../render/sizes.ts';
import { sceneCost } from '../../scene/cost.ts';
import type { Session } from '../session.ts';
import { samplerOf } from '../ui/sampling.ts';
import type { Engine, Reading } from './engine.ts';
import { Pacer } from './pacer.ts';

const READING_EVERY_MS = 400;

export interface Rates {
  framesPerSecond: number;
  particleStepsPerSecond: number;
  /** Simulated seconds per real second. */
  playbackSpeed: number;
}

function pictureSize({ clientWidth, clientHeight }: HTMLElement, maxPixels: number): Size | undefined {
  if (clientWidth === 0 || clientHeight === 0) return undefined;
  const size = { width: clientWidth, height: clientHeight };
  return scaleSize(size, Math.min(devicePixelRatio, maxScaleOf(size, maxPixels)));
}

/** Steps and draws once per display frame. It never waits for the GPU: a frame that would have to is skipped. */
export function startFrameLoop(
  session: Session,
  stage: HTMLElement,
  onReading: (reading: Reading, rates: Rates) => void,
): void {
  const sample = samplerOf(session);
  let paced: { engine: Engine; pacer: Pacer } | undefined;
  let shownRun = -1;
  let stale = true;
  let lastFrameAt = performance.now();
  let frames = 0;
  let reading = false;
  let last = { at: -Infinity, frames, time: 0, particleSteps: 0 };

  const markStale = (): boolean => (stale = true);
  session.addEventListener('change', markStale);
  new ResizeObserver(markStale).observe(stage);

  async function takeReading(engine: Engine): Promise<void> {
    reading = true;
    const framesSoFar = frames;
    const result = await engine.read();
    const at = performance.now();
    const perSecond = (change: number): number => (1000 * Math.max(change, 0)) / (at - last.at);
    onReading(result, {
      framesPerSecond: perSecond(framesSoFar - last.frames),
      particleStepsPerSecond: perSecond(result.particleSteps - last.particleSteps),
      playbackSpeed: perSecond(result.time - last.time),
    });
    last = { ...result, at, frames: framesSoFar };
  }

  function frame(engine: Engine, now: number): void {
    const { scene, paused } = session;
    const onFailure = (error: unknown): void => session.fail(engine, error);
    if (paced?.engine !== engine) paced = { engine, pacer: new Pacer(engine.frameWork) };
    const size = pictureSize(stage, engine.maxPixels);
    if (size && !engine.busy && (stale || !paused)) {
      const pace = {
        dt: scene.dt,
        playbackSpeed: scene.view.playbackSpeed,
        count: sceneCost(scene) * Math.max(1, scene.view.compare.length),
      };
      // A run's first frame shows its start.
      const fresh = shownRun !== session.run;
      const steps =
        session.stepsAsked + (paused || fresh ? 0 : paced.pacer.stepsAfter((now - lastFrameAt) / 1000, pace));
      shownRun = session.run;
      session.time += steps * scene.dt;
      engine.frame(steps, size);
      sample();
      if (!paused && scene.view.repeatAfter > 0 && session.time >= scene.view.repeatAfter) {
        session.time = 0;
        session.reset().catch(onFailure);
      }
      session.stepsAsked = 0;
      stale = false;
      lastFrameAt = now;
      frames++;
    }
    if (paused) lastFrameAt = now;
    if (!reading && frames > last.frames && now - last.at > READING_EVERY_MS)
      takeReading(engine)
        .catch(onFailure)
        .finally(() => (reading = false));
  }

  requestAnimationFrame(function tick(now): void {
    requestAnimationFrame(tick);
    try {
      if (session.lent || session.failure) lastFrameAt = now;
      else frame(session.engine, now);
    } catch (error) {
      session.fail(session.engine, error);
    }
  });
}
