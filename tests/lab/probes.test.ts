import { expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { probesOf } from '../../src/lab/probes.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { parseScene } from '../../src/scene/parse.ts';

const NONE_MOVED = new Map();
const trackOf = (name: string, ...settings: string[]) =>
  probesOf(withSettings(builtInScene(name), settings), 8)[0];

test('the closed forms give the textbook figures, and end at a collider', () => {
  const drop = trackOf('drop');
  expect(drop.predict(1).position.z).toBeCloseTo(0.1, 12);
  expect(drop.predict(1.0101).energy).toBeCloseTo(49, 10);
  expect(drop.predict(1.0102)).toBeUndefined();

  const thrown = trackOf('throw');
  expect(thrown.predict(15 / 9.81).position.z).toBeCloseTo(11.468, 3);
  expect(thrown.predict(30 / 9.81 - 1e-6).position.x).toBeCloseTo(30.581, 3);
  expect(trackOf('constant-velocity').predict(7).position.x).toBeCloseTo(7, 12);
  expect(trackOf('spring').predict(1000).position.x).toBeCloseTo(5 * Math.cos(1000 * Math.SQRT2), 8);
  expect(trackOf('constant-velocity', 'forces.drag.linear=0.5').predict(3).position.x).toBeCloseTo(
    2 * (1 - Math.exp(-1.5)),
    12,
  );
});

test.each([
  ['tethers', ['bodies.2.holdBack=0.01', 'forces.drag.linear=0.3', 'forces.drag.wind=1,0,2'], 1e-9],
  ['spring', ['bodies.0.links.0.innerFriction=0.2'], 0.03],
  ['throw', ['forces.drag.linear=0.1', 'forces.drag.wind=0,3,0'], 1e-3],
])('the simulation of %s follows its closed forms', async (name, settings, tolerance) => {
  const scene = withSettings(builtInScene(name), settings);
  const [simulation, tracks] = [await cpuBackend.create(scene), probesOf(scene, 8)];
  for (let sample = 0; sample < 6; sample++) {
    const snapshot = await simulation.read();
    for (const track of tracks) {
      const [found, expected] = [track.measure(snapshot, NONE_MOVED), track.predict(simulation.time)];
      expect(found.position.distanceTo(expected.position)).toBeLessThan(tolerance);
      expect(Math.abs(found.energy - expected.energy)).toBeLessThan(10 * tolerance);
    }
    await simulation.step(Math.round(0.4 / scene.dt));
  }
});

test.each([
  ['rope', []],
  ['throw', ['forces.drag.quadratic=0.1']],
  ['throw', ['forces.mobius={}']],
  ['spring', ['bodies.0.links.0.restLength=1']],
])('%s with %j has no closed form', (name, settings) => {
  expect(trackOf(name, ...settings).predict(0)).toBeUndefined();
});

test("a rope's energy counts its springs, and a tether's its moved anchor", async () => {
  const stretched = withSettings(builtInScene('rope'), ['bodies.0.restLength=0.04']);
  const start = await (await cpuBackend.create(stretched)).read();
  expect(probesOf(stretched, 8)[0].measure(start, NONE_MOVED).energy).toBeCloseTo(0.025 * 100 + 79 * 0.5, 6);

  const tethers = await (await cpuBackend.create(builtInScene('tethers'))).read();
  expect(trackOf('tethers').measure(tethers, new Map([[0, [-1.2, 0, 2]]])).energy).toBeCloseTo(40, 6);
});

test('points of one body that do not pull on one another have a track each', () => {
  const positions = [0, 1, 2, 3, 4, 5].map((x) => [x, 0, 0]);
  const links = [
    {
      pairs: [
        [0, 1],
        [2, 0],
        [3, 4],
      ],
      springConstant: 2,
      restLength: 0,
    },
  ];
  const scene = parseScene({
    version: 1,
    bodies: [{ type: 'points', name: 'p', positions, pinned: [0], links }],
  });
  expect(probesOf(scene, 8).map((track) => [track.label, track.predict(0)?.energy])).toEqual([
    ['p, particle 1', 1],
    ['p, particle 2', 4],
    ['p, particle 4', undefined],
    ['p, particle 5', 0],
  ]);
});

test("the energy has a formula's potential at the time of the sample", async () => {
  const bodies = [{ type: 'points', positions: [[2, 0, 0]] }];
  const scene = parseScene({ version: 1, forces: { custom: { potential: 'x*t' } }, bodies });
  const start = await (await cpuBackend.create(scene)).read();
  expect(probesOf(scene, 8)[0].measure(start, NONE_MOVED, 3).energy).toBeCloseTo(6, 12);
});
