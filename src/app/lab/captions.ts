// Names a study's settings, and the edits since it ran, in the words of the panel.
import type { Change } from '../../lab/changes.ts';
import { parameterOf } from '../../lab/parameter.ts';
import type { Axis } from '../../lab/ranges.ts';
import { resolvePath } from '../../scene/edit.ts';
import { schemaAt, valueAt, type Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import { inPanelWords } from '../ui/wording.ts';

const MAX_NAMED_CHANGES = 3;
const MAX_VALUE_CHARACTERS = 40;

export function rounded(value: number, digits = 5): string {
  return Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(digits)));
}

export function counted(count: number, one: string, several: string): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : several}`;
}

/** Undefined for a value that is too large to name. */
function valueText(value: unknown, unit: string | undefined, digits?: number): string | undefined {
  if (value === undefined) return 'unset';
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  const items: unknown[] = [value].flat();
  if (items.length > MAX_VALUE_CHARACTERS || items.some((item) => typeof item === 'object')) return undefined;
  const text = items
    .map((item) => (typeof item === 'number' ? rounded(item, digits) : (item as string)))
    .join(', ');
  return text.length > MAX_VALUE_CHARACTERS ? undefined : `${text}${unit ? ` ${unit}` : ''}`;
}

function describeChange(scene: Scene, { path, before, after }: Change): string {
  const { title, unit } = schemaAt(scene, path) ?? {};
  const label = path.length > 1 ? inPanelWords(path.join('.'), scene) : (title ?? path[0]);
  const textsWith = (digits?: number): (string | undefined)[] =>
    [before, after].map((value) => valueText(value, unit, digits));
  const [was, is] = textsWith()[0] === textsWith()[1] ? textsWith(12) : textsWith();
  if (was && is) return `${label} was ${was} and is now ${is}`;
  if (before === undefined || after === undefined)
    return `${label} is now ${after === undefined ? 'off' : 'on'}`;
  return `${label}: changed`;
}

/** `scene` is the one before the changes. The text is empty if there are none. */
export function describeChanges(scene: Scene, changes: readonly Change[]): string {
  const named = changes.slice(0, MAX_NAMED_CHANGES).map((change) => describeChange(scene, change));
  const more = changes.length - named.length;
  return named.length > 0 ? `${named.join('; ')}${more > 0 ? `; and ${more} more` : ''}.` : '';
}

/** A field's title and value, such as `Jump speed 5.5 m/s`. It is undefined if the field is unset. */
export function describeField(scene: Scene, path: Path): string | undefined {
  const [{ title, unit } = {}, value] = [schemaAt(scene, path), valueAt(scene, path)];
  const text = value === undefined ? undefined : valueText(value, unit);
  return text && `${title ?? inPanelWords(path.join('.'), scene)} ${text}`;
}

/** The scene's name, and the values of its main controls other than those at the `varied` paths. */
export function describeScene(scene: Scene, varied: readonly string[]): string {
  const controls = scene.view.controls.flatMap((text) => {
    try {
      return resolvePath(scene, text).join('.');
    } catch {
      // A control may name a body that the scene has lost.
      return [];
    }
  });
  const fields = [...new Set([...controls, 'forces.mobius.gm', 'duration', 'dt', 'seed'])]
    .filter((path) => !varied.includes(path) && !path.startsWith('view.'))
    .flatMap((path) => describeField(scene, path.split('.')) ?? []);
  return `${scene.name ?? 'Untitled scene'}: ${fields.join(', ')}`;
}

/** The digits of a zoom's ends are those that tell them apart. */
export function describeAxis(scene: Scene, { path, from, to }: Axis): string {
  const digits = Math.min(12, 4 + Math.max(0, Math.ceil(Math.log10(Math.abs(from / (to - from)))) || 0));
  return `${parameterOf(scene, path).label} from ${rounded(from, digits)} to ${rounded(to, digits)}`;
}
