import { EXPORT_FORMATS } from '../../io/export.ts';
import { sceneText } from '../../io/scene-file.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { variantsOf } from '../../scene/comparison.ts';
import { messageOf } from '../../core/errors.ts';
import { stepsFor } from '../../simulation/run.ts';
import type { Address } from '../address.ts';
import { byId, textElement } from '../ui/dom.ts';
import { input, numberIn, say } from '../ui/forms.ts';
import { attempt } from '../ui/notices.ts';
import type { Session } from '../session.ts';
import { stemOf, type Choices } from './choices.ts';
import './dialog.css';
import markup from './dialog.html?raw';
import type { Plan } from './job.ts';
import { OPENED_ENDINGS, openFiles } from './open.ts';
import { planPicture } from './picture.ts';
import { describeBytes, save } from './save.ts';
import { download } from './sink.ts';
import { planCheckpoint, planSnapshots, planState, planStrip, planTrajectories } from './tables.ts';

interface Kind {
  about: string;
  /** The scene has none: it needs no simulation, and so can be saved whatever has failed. */
  plan?: (choices: Choices) => Plan | Promise<Plan>;
  /** Only the formats that hold a mesh, or only those that do not. */
  mesh?: boolean;
}

const KINDS: Record<string, Kind> = {
  picture: { about: 'The view as a PNG of up to 16,384 pixels a side.', plan: planPicture },
  video: {
    about:
      'Runs the scene on at its playback speed, with the same steps in every frame however long each takes.',
    plan: async (choices) => (await import('./video.ts')).planVideo(choices),
  },
  state: { about: 'Every particle now: its position, velocity, fate and records.', plan: planState },
  scene: { about: 'The scene and its camera as JSON, for this page or the command line.' },
  snapshots: {
    about:
      'Runs the scene on, and saves its states in one ZIP. With VTP it also holds a PVD series for ParaView.',
    plan: planSnapshots,
  },
  trajectories: {
    about: 'Runs the scene on, and saves the paths of chosen particles in one table.',
    plan: planTrajectories,
    mesh: false,
  },
  strip: { about: 'The strip as a mesh, for Blender or ParaView.', plan: planStrip, mesh: true },
  checkpoint: {
    about: 'The whole run, to go on with later, here or on the command line.',
    plan: planCheckpoint,
  },
};

/** A series starts with this many samples, over this many seconds of playback. */
const SERIES = { samples: 20, seconds: 2 };

function chosenKind(): string {
  return byId('files-kinds').querySelector<HTMLInputElement>(':checked')!.value;
}

function showKind({ scene }: Session): void {
  const kind = chosenKind();
  const { about, mesh, plan } = KINDS[kind]!;
  byId('files-about').textContent = about;
  for (const label of byId('files').querySelectorAll<HTMLElement>('[data-for]'))
    label.hidden = !label.dataset.for!.split(' ').includes(kind);
  byId('files-setting').hidden = !plan || scene.view.compare.length === 0;
  const formats = byId<HTMLSelectElement>('files-ending');
  const endings = Object.keys(EXPORT_FORMATS).filter(
    (ending) => mesh === undefined || mesh === Boolean(EXPORT_FORMATS[ending]!.mesh),
  );
  formats.replaceChildren(
    ...endings.map(
      (ending) =>
        new Option(
          ending === '.parquet' ? 'Parquet' : ending.slice(1).toUpperCase(),
          ending,
          false,
          ending === formats.value,
        ),
    ),
  );
}

/** Suggests numbers that suit the scene, in the boxes that the user has left alone. */
function suggest({ scene }: Session): void {
  const seconds = SERIES.seconds * scene.view.playbackSpeed;
  input('files-seconds').defaultValue = String(seconds);
  input('files-every').defaultValue = String(Math.max(1, stepsFor(seconds / SERIES.samples, scene.dt)));
  input('files-ids').defaultValue =
    particleCount(scene.bodies) > 1 ? `0-${Math.min(particleCount(scene.bodies), 10) - 1}` : '0';
  byId('files-tile').replaceChildren(...variantsOf(scene).map(({ label }) => new Option(label)));
}

async function saveChosen(session: Session, signal: AbortSignal): Promise<string> {
  const { scene } = session;
  const { plan } = KINDS[chosenKind()]!;
  const stem = stemOf(scene);
  if (!plan) {
    await download({ name: `${stem}.json`, chunks: [sceneText(scene), '\n'] });
    return `Saved ${stem}.json.`;
  }
  const variants = variantsOf(scene);
  const tile = Math.min(byId<HTMLSelectElement>('files-tile').selectedIndex, variants.length - 1);
  const planned = await plan({
    scene: variants[tile]!.scene,
    stem,
    ending: byId<HTMLSelectElement>('files-ending').value,
    number: (field) => numberIn(`files-${field}`),
    text: (field) => input(`files-${field}`).value,
  });
  const fromStart = input('files-from-start');
  return save(session, planned, {
    scene,
    tile,
    fromStart: fromStart.checked && !fromStart.parentElement!.hidden,
    signal,
    onProgress: (share) => (byId<HTMLProgressElement>('files-progress').value = share),
    onBytes: (bytes) => (byId('files-bytes').textContent = describeBytes(bytes)),
  });
}

function showBusy(busy: boolean): void {
  byId<HTMLFieldSetElement>('files-choices').disabled = byId<HTMLButtonElement>('files-open').disabled = busy;
  byId('files-save').textContent = busy ? 'Cancel' : 'Save';
  byId('files-progress').hidden = !busy;
  byId('files-progress').removeAttribute('value');
  byId('files-bytes').textContent = '';
  byId('files-save').focus();
}

/** Builds the dialog, and returns what opens it. The scene stands still meanwhile, so every file is of one instant. */
export function buildFiles(session: Session, address: Address): () => void {
  const dialog = byId<HTMLDialogElement>('files');
  dialog.innerHTML = markup;
  let running: AbortController | undefined;
  let wasPaused: boolean | undefined;

  for (const [at, value] of Object.keys(KINDS).entries()) {
    const label = textElement('label', value[0]!.toUpperCase() + value.slice(1));
    label.append(
      Object.assign(document.createElement('input'), {
        type: 'radio',
        name: 'kind',
        value,
        checked: at === 0,
      }),
    );
    byId('files-kinds').append(label);
  }
  byId('files-kinds').addEventListener('change', () => {
    showKind(session);
    say('files-status', '');
  });
  byId('files-form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (running) return running.abort();
    running = new AbortController();
    showBusy(true);
    say('files-status', 'Saving…');
    void saveChosen(session, running.signal)
      .then(
        (words) => say('files-status', words),
        (error: unknown) => {
          const cancelled = (error as Error).name === 'AbortError';
          say('files-status', cancelled ? 'Cancelled. Nothing was saved.' : messageOf(error), !cancelled);
        },
      )
      .finally(() => {
        running = undefined;
        showBusy(false);
      });
  });

  const chooser = Object.assign(input('files-chooser'), { accept: OPENED_ENDINGS.join() });
  byId('files-open').addEventListener('click', () => chooser.click());
  chooser.addEventListener('change', () => {
    const files = [...chooser.files!];
    chooser.value = '';
    dialog.close();
    attempt(openFiles(session, address, files));
  });
  byId('files-close').addEventListener('click', () => dialog.close());
  dialog.addEventListener('close', () => {
    // The event comes late, perhaps after the dialog has opened again.
    if (dialog.open) return;
    running?.abort();
    session.setPaused(wasPaused ?? session.paused);
    wasPaused = undefined;
  });

  return () => {
    if (dialog.open) return;
    wasPaused ??= session.paused;
    session.setPaused(true);
    suggest(session);
    showKind(session);
    say('files-status', '');
    dialog.showModal();
  };
}
