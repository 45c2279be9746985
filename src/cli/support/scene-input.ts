import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf, suggestion } from '../../core/errors.ts';
import { CHECKPOINT_EXTENSION } from '../../io/checkpoint.ts';
import { extensionOf } from '../../io/export.ts';
import { MESH_EXTENSIONS } from '../../io/mesh.ts';
import { PARTICLE_EXTENSIONS } from '../../io/particles.ts';
import { readSceneWithFiles } from '../../io/scene-file.ts';
import { builtInScene, SCENE_NAMES } from '../../scene/catalogue.ts';
import { withCount, withSettings } from '../../scene/edit.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { Scene } from '../../scene/schema.ts';
import { sceneWarnings } from '../../scene/warnings/index.ts';
import { declareInput } from './file-roles.ts';
import { openInput, readInput } from './input-file.ts';
import type { SceneOptions } from './options.ts';
import { printStderr } from './output.ts';

export async function openScene(source: string): Promise<Scene> {
  if (SCENE_NAMES.includes(source)) return builtInScene(source);
  if (!existsSync(source)) {
    if (/^https?:\/\//.test(source))
      throw new InputError('found a link; allowed: a file. Open the link, and save its scene under Files.');
    throw new InputError(
      `${source} is neither a file nor a built-in scene.${suggestion(source, SCENE_NAMES)} Built in: ${SCENE_NAMES.join(', ')}`,
    );
  }
  if (PARTICLE_EXTENSIONS.includes(extensionOf(source)))
    throw new InputError(`${source}: found a table; allowed: a scene. Try: run orbits --particles ${source}`);
  if (MESH_EXTENSIONS.includes(extensionOf(source)))
    throw new InputError(
      `${source}: found a mesh; allowed: a scene. Give one a body or a collider such as { "type": "mesh", "file": ${JSON.stringify(source)} }`,
    );
  if (extensionOf(source) === CHECKPOINT_EXTENSION)
    throw new InputError(`${source}: found a checkpoint; allowed: a scene. Try: run --resume ${source}`);
  declareInput(source, 'the scene');
  const bytes = readInput(source, LIMITS.sceneFileBytes);
  try {
    const { scene, warnings } = await readSceneWithFiles(bytes, (path) =>
      openInput(resolve(dirname(source), path)),
    );
    for (const warning of warnings) printStderr(`warning: ${warning}`);
    return scene;
  } catch (error) {
    throw new InputError(messageOf(error).replaceAll(/^/gm, () => `${source}: `));
  }
}

export function editedScene(opened: Scene, { set = [], count }: SceneOptions): Scene {
  const edited = withSettings(opened, set);
  const scene = count === undefined ? edited : withCount(edited, count);
  for (const warning of sceneWarnings(scene)) printStderr(`warning: ${warning}`);
  return scene;
}

/** Opens a scene file or a built-in scene, and applies `--set` and `--count`. */
export async function loadScene(source: string, options: SceneOptions): Promise<Scene> {
  return editedScene(await openScene(source), options);
}
