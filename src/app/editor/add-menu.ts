import { forceNames } from '../../scene/forces/index.ts';
import { schemaAt } from '../../scene/json-schema.ts';
import type { Session } from '../session.ts';
import { buttonElement, textElement } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';
import { addForce, addMeshCollider, addPreset } from './actions.ts';
import { PRESETS } from './presets/index.ts';

/** Resolves with the files that the user chooses, or with none. */
function chooseFiles(): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    accept: '.obj,.gltf,.glb,.bin',
  });
  return new Promise((resolve) => {
    for (const event of ['change', 'cancel']) input.addEventListener(event, () => resolve([...input.files!]));
    input.click();
  });
}

/** The Add button, and the choices that it unfolds. These are the presets that the scene allows and the forces that are off. */
export function createAddMenu(session: Session): { button: HTMLElement; menu: HTMLElement } {
  const menu = Object.assign(textElement('div', '', 'add-menu'), { hidden: true });
  const button = buttonElement(
    'Add',
    () => unfold(Boolean(menu.hidden)),
    'Add a body, a collider or a force',
  );

  function choice(label: string, add: () => Promise<void>): HTMLElement {
    const element = buttonElement(label, () => {
      unfold(false);
      button.focus();
      // A software adapter takes seconds to compile a new kind of body.
      button.ariaBusy = 'true';
      reportErrors(add().finally(() => (button.ariaBusy = null)));
    });
    return Object.assign(element, { ariaLabel: `Add ${label}` });
  }
  function unfold(isOpen: boolean): void {
    const { scene } = session;
    const forces = forceNames()
      .filter((name) => !(name in scene.forces) && name !== 'attractors')
      .map((name) => choice(schemaAt(scene, ['forces', name])!.title!, () => addForce(session, name)));
    const meshFile = choice('Mesh from a file', async () => {
      const files = await chooseFiles();
      if (files.length > 0) await addMeshCollider(session, files);
    });
    const groups = Object.entries(PRESETS).flatMap(([heading, presets]) => [
      textElement('h3', heading),
      ...Object.entries(presets)
        .filter(([, { requires }]) => !requires || requires in scene.forces)
        .map(([label, preset]) => choice(label, () => addPreset(session, label, preset))),
      ...(heading === 'Colliders' ? [meshFile] : []),
    ]);
    menu.replaceChildren(...(isOpen ? [...groups, ...forces] : []));
    menu.hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
  }
  unfold(false);
  session.addEventListener('open', () => unfold(false));
  return { button, menu };
}
