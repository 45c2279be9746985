import { messageOf } from '../../core/errors.ts';
import { EXPORT_FORMATS } from '../../io/export.ts';
import { sceneText } from '../../io/scene-file.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { variantsOf } from '../../scene/comparison.ts';
import { stepsFor } from '../../simulation/run.ts';
import { EXPORT_TYPES } from '../export/export-types.ts';
import { baseNameOf } from '../export/options.ts';
import { describeBytes, save } from '../export/save.ts';
import { download } from '../export/sink.ts';
import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { byId, textElement } from '../ui/dom.ts';
import { input, readNumber, setStatus } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import { inPanelWords } from '../ui/wording.ts';
import { openFiles, SUPPORTED_EXTENSIONS } from './open.ts';
import './dialog.css';
import markup from './dialog.html?raw';

/** The default length of snapshots and trajectories: this many samples, over this many seconds of playback. */
const DEFAULT_SERIES = { samples: 20, seconds: 2 };

function selectedType(): string {
  return byId('files-types').querySelector<HTMLInputElement>(':checked')!.value;
}

function showTypeOptions({ scene }: Session): void {
  const type = selectedType();
  const { description, mesh, plan, formats: own } = EXPORT_TYPES[type]!;
  byId('files-description').textContent = description;
  for (const label of byId('files').querySelectorAll<HTMLElement>('[data-for]'))
    label.hidden = !label.dataset.for!.split(' ').includes(type);
  byId('files-setting').hidden = !plan || scene.view.compare.length === 0;
  const formats = byId<HTMLSelectElement>('files-format');
  const extensions = Object.keys(own ?? EXPORT_FORMATS).filter(
    (extension) => mesh === undefined || mesh === Boolean(EXPORT_FORMATS[extension]!.mesh),
  );
  formats.replaceChildren(
    ...extensions.map(
      (extension) =>
        new Option(
          own?.[extension] ?? (extension === '.parquet' ? 'Parquet' : extension.slice(1).toUpperCase()),
          extension,
          false,
          extension === formats.value,
        ),
    ),
  );
}

/** Sets defaults that suit the scene. Inputs that the user has edited keep their values. */
function setDefaults({ scene }: Session): void {
  const seconds = DEFAULT_SERIES.seconds * scene.view.playbackSpeed;
  input('files-seconds').defaultValue = String(seconds);
  input('files-every').defaultValue = String(
    Math.max(1, stepsFor(seconds / DEFAULT_SERIES.samples, scene.dt)),
  );
  input('files-ids').defaultValue =
    particleCount(scene.bodies) > 1 ? `0-${Math.min(particleCount(scene.bodies), 10) - 1}` : '0';
  byId('files-tile').replaceChildren(...variantsOf(scene).map(({ label }) => new Option(label)));
}

async function saveSelected(session: Session, signal: AbortSignal): Promise<string> {
  const { scene } = session;
  const { plan } = EXPORT_TYPES[selectedType()]!;
  const baseName = baseNameOf(scene);
  if (!plan) {
    await download({ name: `${baseName}.json`, chunks: [sceneText(scene), '\n'] });
    return `Saved ${baseName}.json.`;
  }
  const variants = variantsOf(scene);
  const tile = Math.min(byId<HTMLSelectElement>('files-tile').selectedIndex, variants.length - 1);
  const planned = await plan({
    scene: variants[tile]!.scene,
    baseName,
    extension: byId<HTMLSelectElement>('files-format').value,
    number: (field) => readNumber(`files-${field}`),
    text: (field) => input(`files-${field}`).value,
  });
  const fromStart = input('files-from-start');
  return save(session, planned, {
    scene,
    tile,
    fromStart: fromStart.checked && !fromStart.parentElement!.hidden,
    signal,
    onProgress: (fraction) => (byId<HTMLProgressElement>('files-progress').value = fraction),
    onBytes: (bytes) => (byId('files-bytes').textContent = describeBytes(bytes)),
  });
}

function showBusy(busy: boolean): void {
  byId<HTMLFieldSetElement>('files-options').disabled = byId<HTMLButtonElement>('files-open').disabled = busy;
  byId('files-save').textContent = busy ? 'Cancel' : 'Save';
  byId('files-progress').hidden = !busy;
  byId('files-progress').removeAttribute('value');
  byId('files-bytes').textContent = '';
  byId('files-save').focus();
}

/**
 * Builds the dialog, and returns a function that opens it. The scene is paused while it is open, so that files saved
 * one after another show the same state.
 */
export function buildFilesDialog(session: Session, router: Router): () => void {
  const dialog = byId<HTMLDialogElement>('files');
  dialog.innerHTML = markup;
  let running: AbortController | undefined;
  let wasPaused: boolean | undefined;

  for (const [index, value] of Object.keys(EXPORT_TYPES).entries()) {
    const label = textElement('label', value[0]!.toUpperCase() + value.slice(1));
    label.append(
      Object.assign(document.createElement('input'), {
        type: 'radio',
        name: 'type',
        value,
        checked: index === 0,
      }),
    );
    byId('files-types').append(label);
  }
  byId('files-types').addEventListener('change', () => {
    showTypeOptions(session);
    setStatus('files-status', '');
  });
  byId('files-form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (running) return running.abort();
    running = new AbortController();
    showBusy(true);
    setStatus('files-status', 'Saving…');
    void saveSelected(session, running.signal)
      .then(
        (message) => setStatus('files-status', message),
        (error: unknown) => {
          const cancelled = (error as Error).name === 'AbortError';
          setStatus(
            'files-status',
            cancelled ? 'Cancelled. Nothing was saved.' : inPanelWords(messageOf(error), session.scene),
            !cancelled,
          );
        },
      )
      .finally(() => {
        running = undefined;
        showBusy(false);
      });
  });

  const chooser = Object.assign(input('files-chooser'), { accept: SUPPORTED_EXTENSIONS.join() });
  byId('files-open').addEventListener('click', () => chooser.click());
  chooser.addEventListener('change', () => {
    const files = [...chooser.files!];
    chooser.value = '';
    dialog.close();
    reportErrors(openFiles(session, router, files));
  });
  byId('files-close').addEventListener('click', () => dialog.close());
  dialog.addEventListener('close', () => {
    // The `close` event is asynchronous, and may arrive after the dialog has been reopened.
    if (dialog.open) return;
    running?.abort();
    session.setPaused(wasPaused ?? session.paused);
    wasPaused = undefined;
  });

  return () => {
    if (dialog.open) return;
    wasPaused ??= session.paused;
    session.setPaused(true);
    setDefaults(session);
    showTypeOptions(session);
    setStatus('files-status', '');
    dialog.showModal();
  };
}
