// Messages are written for files and the command line. The page shows them in the words of its panel.
import { resolvePath } from '../../scene/edit.ts';
import { schemaAt, valueAt, type Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';

/** Quoted text and a refused number are the user's own, and stay as they were typed. */
const VERBATIM = /("[^"\n]*"|\bfound -?[\d.]+(?:e[-+]?\d+)?)/;
const NESTED_PATH = /\b(?:forces|bodies|colliders|collisions|fates|flights|view)(?:\.\w+)+/g;
/** The scene's own fields are common words, so they count only where a value or a colon follows. */
const TOP_LEVEL_FIELD =
  /\b(?:dt|linkSolver)\b|\b(?:iterations|precision|duration|seed)(?= = )|^(?:iterations|duration|seed|count|fates|bodies|colliders|collisions)(?=:)/gm;

/** What the panel calls a list's entry: its name, or its kind with a number if it has a twin. */
export function entryLabel(scene: Scene, path: Path): string {
  const entries = valueAt(scene, path.slice(0, -1)) as { name?: string; type?: string }[];
  const entry = entries[path.at(-1) as number]!;
  const twins = entries.filter(({ type, name }) => type === entry.type && name === undefined);
  return (
    entry.name ?? `${schemaAt(scene, path)!.title}${twins.length > 1 ? ` ${twins.indexOf(entry) + 1}` : ''}`
  );
}

/** What the panel calls a field, such as `Mass of rope`. */
function pathLabel(scene: Scene, path: Path): string {
  const parent = path.slice(0, -1);
  const { title, prefixItems, properties } = schemaAt(scene, parent)!;
  if (prefixItems)
    return pathLabel(scene, parent).replace(title!, `${title} ${'xyz'[path.at(-1) as number]}`);
  const isEntry = !properties && schemaAt(scene, path)!.properties;
  if (!properties && !isEntry) return `${pathLabel(scene, parent)}, entry ${path.at(-1)}`;
  const own = isEntry ? entryLabel(scene, path) : schemaAt(scene, path)!.title!;
  const owner = path.slice(0, path[1] === 'attractors' ? 3 : 2);
  return path.length > owner.length ? `${own} of ${pathLabel(scene, owner)}` : own;
}

export function inPanelWords(message: string, scene: Scene): string {
  const labelOf = (text: string): string => {
    try {
      return text === 'count' ? 'Particles' : pathLabel(scene, resolvePath(scene, text));
    } catch {
      return text;
    }
  };
  // A name may hold spaces, which would end its path too soon. The longest goes first, since one may begin another.
  const numbered = [...scene.bodies.entries()]
    .filter(([, { name }]) => name !== undefined && message.includes(name))
    .toSorted(([, one], [, other]) => other.name!.length - one.name!.length)
    .reduce((text, [index, { name }]) => text.replaceAll(`bodies.${name}`, `bodies.${index}`), message)
    .replace(/Add "fates": \{\} to the scene, .* or switch/, 'Switch');
  const reworded = (text: string): string =>
    text
      .replaceAll(/\d+\.\d{6,}(?:e[-+]\d+)?/g, (number) =>
        String(Number(Number(number).toPrecision(Math.max(4, number.indexOf('.'))))),
      )
      .replaceAll(/\b([Ss]horten) dt\b/g, '$1 the step')
      .replaceAll(TOP_LEVEL_FIELD, labelOf)
      .replaceAll(NESTED_PATH, labelOf);
  return numbered
    .split(VERBATIM)
    .map((part, index) => (index % 2 ? part : reworded(part)))
    .join('');
}
