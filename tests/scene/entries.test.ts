import { expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { withEntry, withName, withoutEntry } from '../../src/scene/entries.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { placementOf, translated } from '../../src/scene/placement.ts';
import { samePhysics } from '../../src/simulation/structure.ts';

const tethers = withSettings(builtInScene('tethers'), [
  'view.controls=["bodies.0.mass", "bodies.stiff.mass", "bodies.2", "dt"]',
  'view.compare=["bodies.heavy.mass=1", "dt=0.01; bodies.6.mass=2"]',
]);

test("the view's paths follow their bodies when another is removed, and go with their own", () => {
  expect(withoutEntry(tethers, ['bodies', 0]).view).toMatchObject({
    controls: ['bodies.0.mass', 'bodies.1', 'dt'],
    compare: ['bodies.4.mass=1', 'dt=0.01;bodies.5.mass=2'],
  });
  expect(withoutEntry(tethers, ['bodies', 5]).view.compare).toEqual([]);
});

test('a new name keeps the paths that used the old one, and changes no physics', () => {
  const renamed = withName(tethers, ['bodies', 1], ' hard ');
  expect([renamed.bodies[1].name, renamed.view.controls[1]]).toEqual(['hard', 'bodies.1.mass']);
  expect(samePhysics(renamed, withSettings(tethers, ['bodies.2.hidden=true']))).toBe(true);
  expect(samePhysics(renamed, withSettings(tethers, ['bodies.2.mass=2']))).toBe(false);
  expect(() => withName(tethers, ['bodies', 1], 'soft')).toThrow('a name that no other');
});

test('copies get names of their own, by which a path finds a collider or an attractor too', () => {
  let scene = builtInScene('drop');
  for (const name of ['well', 'well', 'well 2']) scene = withEntry(scene, ['forces', 'attractors'], { name });
  expect(scene.forces.attractors.map(({ name }) => name)).toEqual(['well', 'well 2', 'well 3']);
  expect(withSettings(scene, ['forces.attractors.well 2.gm=7']).forces.attractors[1].gm).toBe(7);
});

test('removing the last attractor or gun switches off what needed it', () => {
  expect(withoutEntry(builtInScene('lap'), ['forces', 'attractors', 0]).forces).not.toHaveProperty(
    'attractors',
  );
  expect(withoutEntry(builtInScene('artillery'), ['bodies', 0]).view.click).toBe('nothing');
});

test.each([
  ['flag', ['bodies', 0], [0.9, 0, 0]],
  ['flag', ['colliders', 0], [-0.035, 0, -1.14]],
  ['spring', ['bodies', 0], [2.5, 0, 0]],
  ['orbits', ['bodies', 1], [0, 0, 0]],
  ['ways', ['bodies', 0], [-30, 0, 10]],
])('in %s, %j moves as a whole', (name, path, centre) => {
  const moved = parseScene(translated(builtInScene(name), path, [1, 0.1, 0]));
  expect(placementOf(moved, path).centre).toEqual(
    centre.map((value, axis) => expect.closeTo(value + [1, 0.1, 0][axis], 9)),
  );
});
