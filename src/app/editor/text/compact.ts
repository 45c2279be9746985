import { sceneText } from '../../../io/scene-file.ts';
import { schemaAt, valueAt, type Path } from '../../../scene/json-schema.ts';
import type { Scene } from '../../../scene/schema.ts';

function withoutDefaults(scene: Scene, path: Path): unknown {
  const [value, schema] = [valueAt(scene, path), schemaAt(scene, path)];
  if (Array.isArray(value))
    return value[0] instanceof Object && !Array.isArray(value[0])
      ? value.map((_, index) => withoutDefaults(scene, [...path, index]))
      : value;
  if (!schema?.properties || schema.additionalProperties) return value;
  const entries = Object.keys(value as object).map(
    (key) => [key, withoutDefaults(scene, [...path, key])] as const,
  );
  return Object.fromEntries(
    entries.filter(
      ([key, child]) => JSON.stringify(child) !== JSON.stringify(schema.properties![key]!.default),
    ),
  );
}

/** The scene as a person would write it, without the fields that have their default values. */
export function compactSceneText(scene: Scene): string {
  return sceneText(withoutDefaults(scene, []) as Scene);
}
