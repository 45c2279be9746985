import { existsSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { CHECKPOINT_EXTENSION } from '../../io/checkpoint.ts';
import { extensionOf } from '../../io/export.ts';
import { PARTICLE_EXTENSIONS } from '../../io/particles.ts';
import { readScene } from '../../io/scene-file.ts';
import { builtInScene, SCENE_NAMES } from '../../scene/catalogue.ts';
import { withCount, withSettings } from '../../scene/edit.ts';
import { InputError, messageOf, suggestion } from '../../core/errors.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { Scene } from '../../scene/schema.ts';
import { sceneWarnings } from '../../scene/warnings.ts';
import { backendOption, type BackendChoice } from './backends.ts';
import { readInput } from './input-file.ts';
import { canonicalPath } from './output-file.ts';
import { printStderr } from './output.ts';

export interface SceneOptions {
  set?: string[];
  count?: number;
  out?: string[];
}

export interface LabOptions extends SceneOptions {
  backend: BackendChoice;
  json?: boolean;
}

export const SCENE_ARGUMENT = ['<scene>', 'a file or the name of a built-in scene'] as const;

export function repeatable(text: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), text];
}

/** For an option whose second use would be meant to add to the first, but would replace it. */
export function onlyOnce(allowed: string): (text: string, earlier: string | undefined) => string {
  return (text, earlier) => {
    if (earlier === undefined) return text;
    throw new InvalidArgumentError(`The option is given twice. Allowed: ${allowed}.`);
  };
}

export function parseNonNegative(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (Number.isFinite(value) && value >= 0) return value;
  throw new InvalidArgumentError('Allowed: a number ≥ 0.');
}

export function parseWholeNumber(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new InvalidArgumentError('Allowed: a whole number ≥ 0, such as 4000 or 1e6.');
}

export function setOption(): Option {
  return new Option(
    '--set <PATH=VALUE>',
    'change a field, such as forces.mobius.gm=80; repeatable',
  ).argParser((text, earlier: string[] | undefined) => {
    // Otherwise a value after a space would be refused as one argument too many.
    if (text.includes('=')) return repeatable(text, earlier);
    throw new InvalidArgumentError('Allowed: PATH=VALUE without spaces, such as forces.mobius.gm=80.');
  });
}

export function countOption(): Option {
  return new Option(
    '--count <N>',
    'the total number of particles, shared among the generated bodies',
  ).argParser(parseWholeNumber);
}

export function outOption(description: string): Option {
  return new Option('--out <FILE>', `${description}; repeatable`).argParser(repeatable);
}

export function jsonOption(): Option {
  return new Option('--json', 'print the result as JSON');
}

/** Adds the scene, and the options that every command which flies its launches has. */
export function withSceneOptions(command: Command): Command {
  return command
    .argument(...SCENE_ARGUMENT)
    .addOption(countOption())
    .addOption(backendOption())
    .addOption(setOption())
    .addOption(jsonOption());
}

export function openScene(source: string): Scene {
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
  if (extensionOf(source) === CHECKPOINT_EXTENSION)
    throw new InputError(`${source}: found a checkpoint; allowed: a scene. Try: run --resume ${source}`);
  const bytes = readInput(source, LIMITS.sceneFileBytes);
  try {
    return readScene(bytes);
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

/** A file or a built-in scene, as the options change it. */
export function loadScene(source: string, options: SceneOptions): Scene {
  if (
    !SCENE_NAMES.includes(source) &&
    options.out?.some((path) => canonicalPath(path) === canonicalPath(source))
  )
    throw new InputError(`--out: found ${source}, which is the scene; allowed: another name`);
  return editedScene(openScene(source), options);
}
