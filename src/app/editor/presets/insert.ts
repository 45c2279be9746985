import { isLinked } from '../../../scene/bodies/index.ts';
import { withEntry } from '../../../scene/entries.ts';
import type { Scene } from '../../../scene/schema.ts';
import { diagnoseScene } from '../../../scene/warnings/index.ts';
import { siteIn } from '../site.ts';
import type { Preset } from './preset.ts';

const DETAILS = [1, 0.5, 0.25];

/** The scene with the preset added, in the most detail that draws no new warning. */
export function withPreset(scene: Scene, label: string, preset: Preset, count: number): Scene {
  const site = siteIn(scene, count);
  const options = DETAILS.map((detail) => {
    const collisions = scene.collisions ?? preset.collisions;
    const added = withEntry({ ...scene, ...(collisions && { collisions }) }, preset.list, {
      name: label.toLowerCase(),
      ...preset.create(site, detail),
    });
    // A scene's first links get the solver that allows the longer step.
    const isFirstLinked = !scene.bodies.some(isLinked) && added.bodies.some(isLinked);
    return isFirstLinked ? { ...added, linkSolver: 'direct' as const } : added;
  });
  return options.find((option) => diagnoseScene(option).length <= diagnoseScene(scene).length) ?? options[0]!;
}
