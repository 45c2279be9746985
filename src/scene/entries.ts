// Edits of a scene's lists of bodies, colliders and attractors.
import { muzzleOf } from './bodies/index.ts';
import { replaced, resolvePath } from './edit.ts';
import { valueAt, type Path } from './json-schema.ts';
import { parseScene } from './parse.ts';
import type { ListEntry, Scene } from './schema.ts';

function entriesAt(scene: Scene, list: Path): ListEntry[] {
  return (valueAt(scene, list) as ListEntry[] | undefined) ?? [];
}

/** The name, or else the first of `name 2`, `name 3` and so on that the list lacks. */
function unusedName(entries: readonly ListEntry[], name: string): string {
  const names = new Set(entries.map((entry) => entry.name));
  let [unused, number] = [name, 1];
  while (names.has(unused)) unused = `${name.replace(/ \d+$/, '').slice(0, 190)} ${++number}`;
  return unused;
}

/** Appends the entry, so that the others keep their indices, and with them their random starts. */
export function withEntry(scene: Scene, list: Path, entry: ListEntry): Scene {
  const entries = entriesAt(scene, list);
  const named = entry.name === undefined ? entry : { ...entry, name: unusedName(entries, entry.name) };
  return parseScene(replaced(scene, list, [...entries, named]));
}

/** The view, with each path into `list` by the index that `indexAfter` gives. One whose entry has gone is dropped. */
function viewAfter(
  scene: Scene,
  list: Path,
  indexAfter: (index: number) => number | undefined,
): Scene['view'] {
  const follow = (text: string): string | undefined => {
    const parts = text.trim().split('.');
    if (parts.length <= list.length || !list.every((key, depth) => parts[depth] === key)) return text;
    try {
      const index = indexAfter(
        resolvePath(scene, parts.slice(0, list.length + 1).join('.')).at(-1) as number,
      );
      return index === undefined ? undefined : parts.with(list.length, String(index)).join('.');
    } catch {
      return text;
    }
  };
  const tiles = scene.view.compare.map((tile) =>
    tile.split(';').map((setting) => {
      const [path = '', value] = setting.split(/=(.*)/);
      const followed = follow(path);
      return followed === undefined || value === undefined ? followed : `${followed}=${value}`;
    }),
  );
  return {
    ...scene.view,
    controls: scene.view.controls.flatMap((text) => follow(text) ?? []),
    compare: tiles.flat().includes(undefined) ? [] : tiles.map((settings) => settings.join(';')),
  };
}

export function withoutEntry(scene: Scene, path: Path): Scene {
  const [list, removed] = [path.slice(0, -1), path.at(-1) as number];
  const rest = entriesAt(scene, list).toSpliced(removed, 1);
  const view = viewAfter(scene, list, (index) =>
    index === removed ? undefined : index - Number(index > removed),
  );
  // A force that is an empty list is off, and so is left out.
  const result = parseScene(
    replaced({ ...scene, view }, list, rest.length === 0 && list[0] === 'forces' ? undefined : rest),
  );
  const hasSubject = view.click === 'aim' ? result.bodies.some(muzzleOf) : result.bodies.length > 0;
  return hasSubject ? result : { ...result, view: { ...result.view, click: 'nothing' } };
}

/** An empty name removes the entry's. */
export function withName(scene: Scene, path: Path, name: string): Scene {
  const view = viewAfter(scene, path.slice(0, -1), (index) => index);
  return parseScene(replaced({ ...scene, view }, [...path, 'name'], name.trim() || undefined));
}
