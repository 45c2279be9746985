import { json, jsonLanguage } from '@codemirror/lang-json';
import { linter, lintGutter } from '@codemirror/lint';
import { Prec } from '@codemirror/state';
import { oneDark } from '@codemirror/theme-one-dark';
import { EditorView, hoverTooltip, keymap } from '@codemirror/view';
import { basicSetup } from 'codemirror';
import { InputError, messageOf } from '../../../core/errors.ts';
import { isListed, listedLinkCount } from '../../../scene/bodies/index.ts';
import type { Scene } from '../../../scene/schema.ts';
import type { Session } from '../../session.ts';
import { byId } from '../../ui/dom.ts';
import { setStatus } from '../../ui/forms.ts';
import { compactSceneText } from './compact.ts';
import { complete, describeKey, errorsIn, sceneOfText } from './language.ts';
import './text-view.css';
import markup from './text-view.html?raw';

/** The text is checked after every pause in typing, which more listed particles and links than this would make slow. */
const MAX_LISTED = 10_000;
const LINT_DELAY_MS = 300;

function isTooLong({ bodies }: Scene): boolean {
  return (
    bodies.reduce(
      (sum, body) => sum + (isListed(body) ? body.positions.length : 0) + listedLinkCount(body),
      0,
    ) > MAX_LISTED
  );
}

/** Replaces only the part that differs, so that the cursor and the scroll position stay. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  let [from, tail] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  while (tail < Math.min(old.length, text.length) - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) } });
}

/**
 * Builds the text view, and returns the function that opens it. The text follows the scene until the user types, and is
 * then kept until it is applied or reverted, even while the view is closed.
 */
export function buildTextView(session: Session, onClose: () => void): () => void {
  const drawer = byId('source');
  drawer.innerHTML = markup;
  /** The text as it last matched a scene, and that scene. */
  let clean: { text: string; scene?: Scene } = { text: '' };

  const view = new EditorView({
    parent: byId('source-text'),
    extensions: [
      Prec.highest(keymap.of([{ key: 'Mod-Enter', run: () => (void apply(), true) }])),
      basicSetup,
      json(),
      oneDark,
      jsonLanguage.data.of({ autocomplete: complete }),
      hoverTooltip(describeKey),
      linter(({ state }) => errorsIn(state.doc.toString()), { delay: LINT_DELAY_MS }),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Scene JSON' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && showState()),
    ],
  });
  const isEdited = (): boolean => view.state.doc.toString() !== clean.text;

  function showState(): void {
    setStatus(
      'source-status',
      isEdited() ? 'Not applied yet.' : 'Ctrl+Space completes, and Ctrl+Enter applies.',
    );
  }
  function follow(): void {
    const { scene } = session;
    if (isTooLong(scene))
      throw new InputError(
        `The scene lists over ${MAX_LISTED.toLocaleString('en')} particles and links, which is too many to edit as text here. Save it under Files.`,
      );
    clean = { text: compactSceneText(scene), scene };
    replaceText(view, clean.text);
    showState();
  }
  async function apply(): Promise<void> {
    const text = view.state.doc.toString();
    try {
      const [scene, { camera }] = [sceneOfText(text), clean.scene!.view];
      // The user may have moved the camera since the text was written, and it stays there unless the text moves it.
      const keepsCamera = JSON.stringify(scene.view.camera) === JSON.stringify(camera);
      await session.edit(
        (current) =>
          keepsCamera ? { ...scene, view: { ...scene.view, camera: current.view.camera } } : scene,
        { restarts: true },
      );
      clean = { text, scene: session.scene };
      setStatus('source-status', 'Applied.');
    } catch (error) {
      const [first] = errorsIn(text);
      if (first) view.dispatch({ selection: { anchor: first.from }, scrollIntoView: true });
      view.focus();
      setStatus('source-status', messageOf(error), true);
    }
  }
  function close(): void {
    drawer.hidden = true;
    onClose();
  }

  session.addEventListener('change', () => {
    if (drawer.hidden || isEdited() || clean.scene === session.scene) return;
    if (isTooLong(session.scene)) close();
    else follow();
  });
  byId('source-apply').addEventListener('click', () => void apply());
  byId('source-revert').addEventListener('click', () => (isTooLong(session.scene) ? close() : follow()));
  byId('source-close').addEventListener('click', close);
  return () => {
    if (!isEdited()) follow();
    drawer.hidden = false;
    view.focus();
  };
}
