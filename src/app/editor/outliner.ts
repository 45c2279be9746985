// The panel's list of bodies, colliders and attractors.
import { replaced } from '../../scene/edit.ts';
import { withName } from '../../scene/entries.ts';
import { schemaAt, valueAt, type Path } from '../../scene/json-schema.ts';
import { parseScene } from '../../scene/parse.ts';
import { placementOf } from '../../scene/placement.ts';
import { listedEntries, type ListEntry } from '../../scene/schema.ts';
import type { Session } from '../session.ts';
import { buttonElement, textElement } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';
import { entryLabel } from '../ui/wording.ts';
import { duplicateSelected, lookAtSelected, removeSelected, selectedEntry } from './actions.ts';

/** A longer list shows this many entries about the selected one. */
const MAX_ROWS = 200;

export class Outliner {
  private readonly session: Session;
  private readonly list = textElement('ul', '');
  private readonly actions = textElement('div', '', 'actions');
  private readonly note = textElement('p', '');
  private readonly name = Object.assign(document.createElement('input'), {
    ariaLabel: 'Name of the selected object',
    placeholder: 'Name',
    spellcheck: false,
  });
  private readonly lookAt: HTMLButtonElement;
  private shown = '';

  constructor(container: HTMLElement, session: Session) {
    this.session = session;
    this.lookAt = buttonElement(
      'Look at',
      () => reportErrors(lookAtSelected(session)),
      'Turn the camera to it',
    );
    this.actions.append(
      this.name,
      buttonElement('Duplicate', () => reportErrors(duplicateSelected(session)), 'Ctrl+D'),
      buttonElement('Remove', () => reportErrors(removeSelected(session)), 'Delete'),
      this.lookAt,
    );
    this.name.addEventListener('change', () => {
      const [path, { value }] = [selectedEntry(session)!, this.name];
      reportErrors(session.edit((scene) => withName(scene, path, value)));
    });
    container.append(this.list, this.actions, this.note);
    session.addEventListener('change', () => this.update());
    this.update();
  }

  rename(): void {
    this.name.select();
    this.name.focus();
  }

  private update(): void {
    const { scene } = this.session;
    const selected = selectedEntry(this.session);
    const paths = listedEntries(scene).flatMap(([list, entries]) =>
      entries.map((_, index): Path => [...list, index]),
    );
    const first = Math.max(0, paths.findIndex((path) => path.join() === selected?.join()) - MAX_ROWS / 2);
    const rows = paths.slice(first, first + MAX_ROWS).map((path) => ({
      path,
      label: entryLabel(scene, path),
      kind: schemaAt(scene, path)!.title!,
      hidden: (valueAt(scene, path) as ListEntry).hidden === true,
      isSelected: path.join() === selected?.join(),
    }));
    if (JSON.stringify(rows) === this.shown) return;
    this.shown = JSON.stringify(rows);

    const buttons = (): HTMLElement[] => [...this.list.querySelectorAll('button')];
    const [focused, { scrollTop }] = [buttons().indexOf(document.activeElement as HTMLElement), this.list];
    this.list.replaceChildren(...rows.map((row) => this.rowOf(row)));
    buttons()[focused]?.focus();
    const row = this.list.querySelector<HTMLElement>('.selected');
    // The list scrolls just enough to show the selected row.
    this.list.scrollTop = row
      ? Math.min(
          Math.max(scrollTop, row.offsetTop + row.offsetHeight - this.list.clientHeight),
          row.offsetTop,
        )
      : scrollTop;

    this.actions.hidden = !selected;
    this.name.value = selected ? ((valueAt(scene, selected) as ListEntry).name ?? '') : '';
    this.lookAt.disabled = !selected || !placementOf(scene, selected);
    this.note.textContent =
      paths.length === 0
        ? 'The scene is empty. Choose something under Add.'
        : selected && this.lookAt.disabled
          ? 'This body has no handles, since the strip or its formulas place it.'
          : paths.length > rows.length
            ? `${rows.length} of ${paths.length} are listed. Click another in the scene.`
            : '';
  }

  private rowOf({
    path,
    label,
    kind,
    hidden,
    isSelected,
  }: {
    path: Path;
    label: string;
    kind: string;
    hidden: boolean;
    isSelected: boolean;
  }): HTMLElement {
    const { session } = this;
    const select = buttonElement(label, ({ detail }) => {
      // The first click of a double click has selected it already.
      if (detail === 2) {
        session.select(path);
        this.rename();
      } else session.select(isSelected ? undefined : path);
    });
    Object.assign(select, { ariaLabel: `Select ${label}`, ariaPressed: String(isSelected) });
    if (!label.toLowerCase().startsWith(kind.toLowerCase()))
      select.append(textElement('span', kind.toLowerCase()));
    const toggle = buttonElement(
      '',
      () =>
        reportErrors(
          session.edit((scene) => parseScene(replaced(scene, [...path, 'hidden'], !hidden || undefined))),
        ),
      hidden ? 'Show' : 'Hide. It still takes part in the simulation.',
    );
    Object.assign(toggle, { className: 'eye', ariaLabel: `${hidden ? 'Show' : 'Hide'} ${label}` });
    const row = textElement('li', '', `${isSelected ? 'selected' : ''} ${hidden ? 'unseen' : ''}`);
    row.append(select, toggle);
    return row;
  }
}
