import type { Scene } from '../../../scene/schema.ts';
import { siteIn } from '../site.ts';
import { rounded, type Preset } from './preset.ts';

export const FORCE_PRESETS: Record<string, Preset> = {
  Attractor: {
    list: ['forces', 'attractors'],
    create({ at, size, speed, scene }) {
      const softening = rounded(0.15 * size);
      // The second term keeps a pass through the middle well within the step's reach.
      return {
        position: at,
        softening,
        gm: rounded(Math.min(0.15 * size * speed ** 2, (0.004 * softening ** 3) / scene.dt ** 2)),
      };
    },
  },
};

/** The fields of a force that is added. Drag's defaults are no drag, so it gets one that slows 1 kg visibly across the picture. */
export function forcePreset(scene: Scene, name: string): object {
  if (name !== 'drag') return {};
  const { size, speed } = siteIn(scene, 0);
  return { linear: rounded((0.3 * speed) / size) };
}
