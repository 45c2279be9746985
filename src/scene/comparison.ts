import { withSettings } from './edit.ts';
import type { Scene } from './schema.ts';

export interface Variant {
  label: string;
  scene: Scene;
}

/** The scenes that `view.compare` asks for, or the scene alone. They share its seed, and so its particles' starts. */
export function variantsOf(scene: Scene): Variant[] {
  if (scene.view.compare.length === 0) return [{ label: '', scene }];
  return scene.view.compare.map((entry) => {
    const settings = entry.split(';').filter((setting) => setting.trim() !== '');
    const label = settings.map((setting) =>
      setting
        .trim()
        .replace(/^[^=]*\.(?=[^.=\d][^=]*=)/, '')
        .replace(/\s*=\s*/, ' = '),
    );
    return { label: label.join(', ') || 'as it is', scene: withSettings(scene, settings) };
  });
}
