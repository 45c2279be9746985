import { SerialQueue } from '../../core/serial-queue.ts';
import type { GpuContext } from '../../gpu/device/context.ts';
import type { Replay } from '../../lab/map/replay.ts';
import { PALETTES } from '../../render/palettes.ts';
import { sceneCost } from '../../scene/cost.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import { FATES } from '../../simulation/fates.ts';
import { listenToPointers, moveByKey } from '../../view/camera-controls.ts';
import { FramePacer } from '../../view/frame-pacer.ts';
import { renderSize } from '../../view/render-size.ts';
import type { Engine } from '../engine/engine.ts';
import { GpuEngine } from '../engine/gpu-engine.ts';
import type { Session } from '../session.ts';
import { byId, setText } from '../ui/dom.ts';
import { showTrajectories, type TrajectoryLine } from './trajectory-overlay.ts';

interface Playback {
  scene: Scene;
  /** The simulated time, in s. */
  time: number;
}

function linesOf({ scene, found, reference, interval }: Replay): TrajectoryLine[] {
  const { cool, third, warm, fourth } = PALETTES[scene.view.palette];
  const colour = [cool, third, warm, fourth][FATES.indexOf(found.fate)]!;
  const dashColour = found.fate === 'landed' ? '#146b4a' : '#fff';
  return [
    { points: found.points, interval, strokeStyle: colour, lineWidth: 4.5, dash: [] },
    { points: reference.points, interval, strokeStyle: dashColour, lineWidth: 1.6, dash: [6, 6] },
  ];
}

/** An engine on the live one's device, whose kernels are compiled already. */
async function engineBeside(live: Engine, onFailure: (error: unknown) => void): Promise<Engine> {
  if (live.kind === 'cpu') return new (await import('../engine/cpu-engine.ts')).CpuEngine(onFailure);
  let gpu!: GpuContext;
  await live.withExportContext(async (context) => void (gpu = context.gpu!));
  return GpuEngine.create(gpu, 1);
}

/** The window in which a replay runs. It has an engine, a camera and a clock of its own. */
export class ReplayView {
  private readonly session: Session;
  private readonly stage = byId('replay-stage');
  /** The engine is opened, loaded and disposed of in turn, however fast the user clicks. */
  private readonly queue = new SerialQueue();
  private engine: Engine | undefined;
  private playback: Playback | undefined;
  private paused = matchMedia('(prefers-reduced-motion: reduce)').matches;
  private onFailure: (error: unknown) => void = reportError;

  constructor(session: Session) {
    this.session = session;
    // Outside the drawer, the window can lie under the page's notices.
    byId('stage').after(byId('replay'));
    const move = (change: (camera: Camera) => Camera): void => {
      const { playback } = this;
      if (!playback) return;
      const { scene } = playback;
      playback.scene = { ...scene, view: { ...scene.view, camera: change(scene.view.camera) } };
    };
    listenToPointers(this.stage, move, async () => undefined);
    this.stage.addEventListener('keydown', (event) => {
      if (!(event.ctrlKey || event.metaKey || event.altKey) && moveByKey(event, move)) event.preventDefault();
    });
    byId('replay-pause').addEventListener('click', () => this.setPaused(!this.paused));
    this.setPaused(this.paused);
  }

  show(title: string): void {
    byId('replay').hidden = false;
    setText('replay-title', title);
    setText('replay-time', 'flying…');
  }

  hide(): void {
    byId('replay').hidden = true;
    void this.queue.add(() => {
      this.engine?.dispose();
      this.engine = this.playback = undefined;
      this.stage.replaceChildren();
    });
  }

  /** Plays the flight again and again, until the signal aborts. */
  play(flight: Replay, signal: AbortSignal, onFailure: (error: unknown) => void): Promise<void> {
    return this.queue.add(async () => {
      signal.throwIfAborted();
      this.onFailure = onFailure;
      const engine = (this.engine ??= await engineBeside(this.session.engine, (error) =>
        this.onFailure(error),
      ));
      await engine.load(flight.scene);
      signal.throwIfAborted();
      this.stage.replaceChildren(engine.element);
      this.playback = { scene: flight.scene, time: 0 };
      showTrajectories(this.playback, linesOf(flight), signal, undefined, this.stage);
      this.animate(engine, this.playback, signal).catch(onFailure);
    });
  }

  private setPaused(paused: boolean): void {
    this.paused = paused;
    Object.assign(byId('replay-pause'), {
      textContent: paused ? 'Play' : 'Pause',
      ariaLabel: `${paused ? 'Play' : 'Pause'} the replay`,
    });
  }

  private async animate(engine: Engine, playback: Playback, signal: AbortSignal): Promise<void> {
    const pacer = new FramePacer(engine.minFrameWork);
    const { dt, view } = playback.scene;
    const pacing = { dt, playbackSpeed: view.playbackSpeed, stepCost: sceneCost(playback.scene) };
    let drawn = { at: performance.now(), scene: playback.scene, size: '' };
    for (;;) {
      const now = await new Promise<number>((resolve) => requestAnimationFrame(resolve));
      if (signal.aborted) return;
      const [size, { scene }] = [renderSize(this.stage, engine.maxPixels), playback];
      if (!size || engine.busy) continue;
      const isMoved = scene !== drawn.scene;
      if (isMoved) await engine.update(scene);
      if (signal.aborted) return;
      if (playback.time >= view.repeatAfter) {
        engine.reset();
        playback.time = 0;
      }
      const steps = this.paused ? 0 : pacer.stepsAfter((now - drawn.at) / 1000, pacing);
      if (!this.paused || isMoved || JSON.stringify(size) !== drawn.size) engine.frame(steps, size);
      playback.time += steps * dt;
      drawn = { at: now, scene, size: JSON.stringify(size) };
      setText('replay-time', `t = ${playback.time.toFixed(1)} s`);
    }
  }
}
