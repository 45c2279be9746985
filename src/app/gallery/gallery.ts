import { builtInScene } from '../../scene/catalogue.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Router } from '../router.ts';
import { buttonElement, byId, textElement } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';
import { GROUPS } from './groups.ts';
import './gallery.css';

const PICTURES = import.meta.glob<string>('./pictures/*.webp', {
  eager: true,
  query: '?url&no-inline',
  import: 'default',
});

/** A floor under gravity, a few metres across. */
const EMPTY_SCENE = {
  version: 1,
  name: 'My scene',
  description: 'Press Add in the panel. Click an object to select it, and drag its handles to move it.',
  forces: { gravity: {} },
  colliders: [{ type: 'plane', name: 'floor', staticFriction: 0.4, kineticFriction: 0.3, restitution: 0.5 }],
  bodies: [],
  view: {
    colorBy: 'body',
    repeatAfter: 8,
    camera: { target: [0, 0, 1.2], distance: 8, azimuthDeg: -70, elevationDeg: 18 },
  },
};

function build(dialog: HTMLDialogElement, router: Router): void {
  const choose = (open: () => Promise<void>) => (): void => {
    dialog.close();
    byId('stage').focus();
    reportErrors(open());
  };
  const cardOf = (name: string): HTMLElement => {
    const { name: title = name, description } = builtInScene(name);
    const card = buttonElement(
      title,
      choose(() => router.navigate(name)),
      description,
    );
    const picture = { src: PICTURES[`./pictures/${name}.webp`], alt: '', loading: 'lazy' };
    card.prepend(Object.assign(new Image(), picture));
    card.dataset.scene = name;
    return card;
  };
  const heading = textElement('div', '', 'heading');
  heading.append(
    Object.assign(textElement('h2', 'Scenes'), { id: 'gallery-title' }),
    buttonElement(
      'New empty scene',
      choose(() => router.openFromFile(parseScene(EMPTY_SCENE))),
    ),
    buttonElement('Close', () => dialog.close()),
  );
  const groups = textElement('div', '', 'groups');
  for (const [audience, names] of Object.entries(GROUPS))
    groups.append(textElement('h3', audience), ...names.map(cardOf));
  dialog.append(heading, groups);
}

/** Shows the built-in scenes with their pictures. The running one has the focus. */
export function showGallery(router: Router): void {
  const dialog = byId<HTMLDialogElement>('gallery');
  if (!dialog.firstChild) build(dialog, router);
  dialog.showModal();
  for (const card of dialog.querySelectorAll<HTMLElement>('[data-scene]')) {
    card.ariaCurrent = card.dataset.scene === router.builtInName() ? 'true' : null;
    if (card.ariaCurrent) card.focus();
  }
}
