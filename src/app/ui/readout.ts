import { isEmitter, isGenerated, particleCount } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import type { EngineStatus } from '../engine/engine.ts';
import type { Rates } from '../engine/frame-loop.ts';
import type { Session } from '../session.ts';
import { byId, legendItem, setText, textElement } from './dom.ts';
import { legendClassesOf } from './legend.ts';
import { notify } from './notices.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

function showLegend(scene: Scene): void {
  const [legend, classes] = [byId('legend'), legendClassesOf(scene)];
  const key = JSON.stringify(classes.map(({ label, colour }) => [label, colour]));
  if (legend.dataset.classes === key) return;
  legend.dataset.classes = key;
  legend.replaceChildren(...classes.map(({ label, colour }) => legendItem(label, colour)));
  for (const [index, item] of [...legend.children].entries())
    item.append(Object.assign(textElement('span', '', 'count'), { id: `count-${index}` }));
}

function showCounts(scene: Scene, { fates, stepTooLong, roundingLoss, channelCounts }: EngineStatus): void {
  const total = particleCount(scene.bodies);
  showLegend(scene);
  // Each count has the width of the largest, so that the legend stands still.
  byId('legend').style.setProperty('--digits', String(total.toLocaleString('en').length));
  for (const [index, { count }] of legendClassesOf(scene, channelCounts).entries())
    setText(`count-${index}`, total > 1 ? (count?.toLocaleString('en') ?? '') : '');

  for (const fate of FATES) setText(fate, fates[fate].toLocaleString('en'));
  const problems = { invalid: fates.invalid, 'step-too-long': stepTooLong, 'rounding-loss': roundingLoss };
  for (const [id, count] of Object.entries(problems)) {
    setText(id, count.toLocaleString('en'));
    byId(id).parentElement!.hidden = count === 0;
  }
  const showsFates = scene.fates !== undefined && (scene.view.colorBy !== 'fate' || total === 1);
  // The fates are of first flights. Where particles respawn, the sky stays full when none of those is left.
  const respawns = scene.fates?.after === 'respawn' && !scene.bodies.every(isEmitter);
  for (const fate of ['flying', 'landed', 'escaped'])
    byId(fate).parentElement!.hidden = !showsFates || (respawns && fate === 'flying');
  byId('first-flights').hidden = !showsFates || !respawns;
  byId('fates').hidden = !showsFates && Object.values(problems).every((count) => count === 0);
}

export function showScene(session: Session): void {
  const { scene, engine, paused } = session;
  setText('scene-name', scene.name ?? 'Untitled scene');
  const title = `${scene.name ?? 'Untitled scene'} · Halftwist`;
  if (document.title !== title) document.title = title;
  setText('scene-description', scene.description ?? '');
  setText('adapter', engine.adapter);
  if (engine.kind === 'software') {
    const message = `On this software adapter, clouds start with ${engine.interactiveCount.toLocaleString('en')} particles. Type any count under Particles.`;
    notify('software', scene.bodies.some(isGenerated) && particleCount(scene.bodies) > 1 ? message : '');
  }
  if (paused) {
    setText('frame-rate', 'paused');
    setText('step-rate', '');
  }
  showLegend(scene);
}

export function showStatus({ scene, paused }: Session, status: EngineStatus, rates: Rates): void {
  const { steps, time } = status;
  showCounts(scene, status);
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
