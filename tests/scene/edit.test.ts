import { expect, test } from 'vitest';
import { bodySize } from '../../src/scene/bodies/index.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { valueAt } from '../../src/scene/json-schema.ts';
import { parseScene } from '../../src/scene/parse.ts';

const scene = parseScene({
  version: 1,
  forces: { mobius: {} },
  bodies: [
    { type: 'edge-launch', count: 100 },
    {
      type: 'points',
      positions: [
        [1, 2, 3],
        [4, 5, 6],
      ],
    },
    { type: 'cloud', name: 'halo', count: 200 },
  ],
});

test.each([
  ['forces.mobius.gm=113.37', 'forces.mobius.gm', 113.37],
  ['forces.mobius.law=hooke', 'forces.mobius.law', 'hooke'],
  ['dt=1/240', 'dt', 1 / 240],
  ['name=12=twelve', 'name', '12=twelve'],
  ['bodies.halo.speed=.5', 'bodies.2.speed', 0.5],
  ['bodies.0.exits=jump', 'bodies.0.exits', ['jump']],
  ['bodies.0.exits=["run","walk"]', 'bodies.0.exits', ['run', 'walk']],
  ['bodies.1.positions.1.2=-7', 'bodies.1.positions.1', [4, 5, -7]],
  ['forces.gravity.acceleration=1,2,3', 'forces.gravity.acceleration', [1, 2, 3]],
  ['forces.gravity.acceleration.0=4', 'forces.gravity.acceleration', [4, 0, -9.81]],
  ['fates.after=respawn', 'fates', { escapeRadius: 200, after: 'respawn' }],
  ['fates={}', 'fates.after', 'stop'],
])('%s', (setting, path, value) => {
  const before = structuredClone(scene);
  expect(valueAt(withSettings(scene, [setting]), path.split('.'))).toEqual(value);
  expect(scene).toEqual(before);
});

test('a mass can become a list, and one number again', () => {
  const listed = withSettings(scene, ['bodies.1.mass=2,3']);
  expect(listed.bodies[1].mass).toEqual([2, 3]);
  expect(withSettings(listed, ['bodies.1.mass=4']).bodies[1].mass).toBe(4);
});

test('null removes a field, and settings are checked together', () => {
  expect(withSettings(scene, ['fates={}', 'fates=null']).fates).toBeUndefined();
  expect(withSettings(scene, ['forces.sun.gm=null', 'fates.after=null'])).toEqual(scene);
  expect(withSettings(scene, ['bodies.2.innerRadius=95', 'bodies.2.radius=99']).bodies[2].innerRadius).toBe(
    95,
  );
});

test.each([
  ['gm', 'allowed: PATH=VALUE'],
  ['gm=1', 'Did you mean "forces.mobius.gm"?'],
  ['forces.mobius.gn=1', 'Did you mean "gm"?'],
  ['forces.mobius.gm=', 'forces.mobius.gm: found ""'],
  ['forces.mobius.gm=1,5', 'forces.mobius.gm: found "1,5"'],
  ['forces.mobius.gm=1/0', 'found Infinity'],
  ['bodies.3.count=1', 'Allowed: 0 to 2, halo'],
  ['bodies.hallo.count=1', 'Did you mean "halo"?'],
  ['dt.more=1', 'holds a single value'],
  ['__proto__.polluted=1', 'unknown key'],
])('%s is refused', (setting, message) => {
  expect(() => withSettings(scene, [setting])).toThrow(message);
});

test('a total count is shared in proportion among the generated bodies', () => {
  expect(withCount(scene, 1002).bodies.map(bodySize)).toEqual([333, 2, 667]);
  expect(withCount(withCount(scene, 2), 12).bodies.map(bodySize)).toEqual([5, 2, 5]);
  expect(() => withCount(scene, 1)).toThrow('a whole number ≥ 2');
  expect(() => withCount({ ...scene, bodies: [scene.bodies[1]] }, 5)).toThrow('generates no particles');
});
