import { legendOf } from '../../render/palettes.ts';
import { exitOf, isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import { diagnoseScene } from '../../scene/warnings/index.ts';
import { FATES } from '../../simulation/fates.ts';
import type { EngineStatus } from '../engine/engine.ts';
import type { Rates } from '../engine/frame-loop.ts';
import type { Session } from '../session.ts';
import { byId, legendItem, setText } from './dom.ts';
import { notify } from './notices.ts';
import { showWarnings } from './warnings.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const UNITS: Record<string, string> = { speed: ' m/s', lyapunov: '/s' };

export function showScene(session: Session): void {
  const { scene, engine, paused } = session;
  setText('scene-name', scene.name ?? 'Untitled scene');
  setText('scene-description', scene.description ?? '');
  setText('adapter', engine.adapter);
  if (engine.kind === 'software') {
    const message = `On this software adapter, clouds start with ${engine.interactiveCount.toLocaleString('en')} particles. Type any count under Particles.`;
    notify('software', scene.bodies.some(isGenerated) && particleCount(scene.bodies) > 1 ? message : '');
  }
  showWarnings(session, 'warning', diagnoseScene(scene));
  if (paused) {
    setText('frame-rate', 'paused');
    setText('step-rate', '');
  }

  const someLackExits = scene.bodies.some((body) => !exitOf(body, 0));
  const unit = UNITS[scene.view.colorBy] ?? '';
  const entries = legendOf(scene.view, eventNamesOf(scene)).filter(
    ({ label }) => label && (label !== 'no exit' || someLackExits),
  );
  const legend = byId('legend');
  if (legend.dataset.entries === JSON.stringify(entries)) return;
  legend.dataset.entries = JSON.stringify(entries);
  legend.replaceChildren(...entries.map(({ label, colour }) => legendItem(label + unit, colour)));
}

export function showStatus(
  { scene, paused }: Session,
  { fates, steps, time, stepTooLong, roundingLoss }: EngineStatus,
  rates: Rates,
): void {
  for (const fate of FATES) setText(fate, fates[fate].toLocaleString('en'));
  const problems = { invalid: fates.invalid, 'step-too-long': stepTooLong, 'rounding-loss': roundingLoss };
  for (const [id, count] of Object.entries(problems)) {
    setText(id, count.toLocaleString('en'));
    byId(id).parentElement!.hidden = count === 0;
  }
  // Without fates, nothing lands or escapes.
  byId('fates').hidden = !scene.fates && Object.values(problems).every((count) => count === 0);
  setText('time', `t = ${time.toFixed(paused ? 3 : 1)} s`);
  byId('time').title = `Step ${steps} of ${particleCount(scene.bodies).toLocaleString('en')} particles`;
  if (paused) return;
  const lagging = rates.playbackSpeed > 0 && rates.playbackSpeed < 0.8 * scene.view.playbackSpeed;
  setText(
    'frame-rate',
    `${Math.round(rates.framesPerSecond)} fps${lagging ? `, ${rates.playbackSpeed.toPrecision(2)}×` : ''}`,
  );
  setText('step-rate', `${compact.format(Math.round(rates.particleStepsPerSecond))} steps/s`);
}
