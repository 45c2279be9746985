import { expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { variantsOf } from '../../src/scene/comparison.ts';
import { withSettings } from '../../src/scene/edit.ts';

test('the variants of a comparison are named by what they change', () => {
  const scene = withSettings(builtInScene('edge-jumps'), [
    'view.compare=["forces.mobius.gm=80; dt=0.01","","forces.gravity.acceleration.2=-1.5"]',
  ]);
  expect(variantsOf(scene).map(({ label, scene: { dt } }) => [label, dt])).toEqual([
    ['gm = 80, dt = 0.01', 0.01],
    ['as it is', 0.004],
    ['acceleration.2 = -1.5', 0.004],
  ]);
});
