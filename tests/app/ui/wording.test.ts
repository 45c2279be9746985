import { expect, test } from 'vitest';
import { inPanelWords } from '../../../src/app/ui/wording.ts';
import { messageOf } from '../../../src/core/errors.ts';
import { builtInScene } from '../../../src/scene/catalogue.ts';
import { withSettings } from '../../../src/scene/edit.ts';
import { sceneWarnings } from '../../../src/scene/warnings/index.ts';

function refusal(scene, setting) {
  try {
    return withSettings(scene, [setting]);
  } catch (error) {
    return inPanelWords(messageOf(error), scene);
  }
}

test.each([
  ['orbits', 'forces.mobius.radius=-1', /^Radius of Möbius field: found -1; allowed: a number > 0/],
  ['tethers', 'bodies.6.holdBack=1.0000001', /^Hold back of held back: found 1.0000001; allowed/],
  ['table', 'colliders.2.from=a,0,0', /^From x of Capsule 2: found "a"/],
  ['lap', 'forces.attractors.0.softening=-1', /^Softening of Attractor: found -1/],
  ['spring', 'bodies.0.links.0.springConstant=-1', /^Spring constant of mass: found -1/],
  ['drop', 'dt=0', /^Step: found 0/],
  ['galaxy', 'forces.custom.potential=dt', /^Potential of .*"dt"/],
])('in %s, %s is refused in the words of the panel', (name, setting, expected) => {
  expect(refusal(builtInScene(name), setting)).toMatch(expected);
});

test('a warning has labels and rounded numbers', () => {
  const scene = withSettings(builtInScene('tethers'), ['bodies.6.elasticity=5000']);
  expect(inPanelWords(sceneWarnings(scene)[0], scene)).toBe(
    'Step = 0.03333 s is too long for the elasticity of held back, which may throw particles off. Step = 0.014 would do.',
  );
});

test("a convergence check's values are rounded, and its advice names the step", () => {
  expect(inPanelWords('at 83.3333333333, moved. Shorten dt', builtInScene('drop'))).toBe(
    'at 83.33, moved. Shorten the step',
  );
});

test("a file's name and a path that names nothing stay as they are", () => {
  const message = 'bodies.csv: bodies.9.mass has 89478485 rows';
  expect(inPanelWords(message, builtInScene('drop'))).toBe(message);
});
