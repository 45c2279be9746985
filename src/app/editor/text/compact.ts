import { sceneText } from '../../../io/scene-file.ts';
import { schemaAt, valueAt, type Path } from '../../../scene/json-schema.ts';
import { parseScene } from '../../../scene/parse.ts';
import type { Scene } from '../../../scene/schema.ts';

/** Leaves out each field under `path` that has its default value, if `filled` has it. */
function withoutDefaults(scene: Scene, filled: Scene, path: Path): unknown {
  const [value, { properties, additionalProperties } = {}] = [valueAt(scene, path), schemaAt(scene, path)];
  const child = (key: string | number): unknown => withoutDefaults(scene, filled, [...path, key]);
  if (Array.isArray(value))
    return value[0] instanceof Object && !Array.isArray(value[0]) ? [...value.keys()].map(child) : value;
  if (!properties || additionalProperties) return value;
  const isImplied = ([key, each]: readonly [string, unknown]): boolean =>
    JSON.stringify(each) === JSON.stringify(properties[key]!.default) &&
    valueAt(filled, [...path, key]) !== undefined;
  const entries = Object.keys(value as object).map((key) => [key, child(key)] as const);
  return Object.fromEntries(entries.filter((entry) => !isImplied(entry)));
}

/** The scene as a person would write it, without the fields that parsing fills in. */
export function compactSceneText(scene: Scene): string {
  // An optional field that is set to its default is not filled in, which only parsing shows.
  const filled = parseScene(withoutDefaults(scene, scene, []));
  return sceneText(withoutDefaults(scene, filled, []) as Scene);
}
