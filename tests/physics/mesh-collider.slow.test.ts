// Every expected value is a closed form or an invariant.
import { describe, expect, test } from 'vitest';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { ColliderSet } from '../../src/cpu/contact/colliders.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { placedVertices } from '../../src/scene/mesh/geometry.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { sameStructure } from '../../src/simulation/structure.ts';
import { readRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, sceneOf } from '../support/backends.ts';
import { surfaceMesh, torusMesh } from '../support/solids.ts';

const G = 9.8;
const FLOOR = surfaceMesh(40, 40, (u, v) => [10 * u - 5, 10 * v - 5, 0]);
const TORUS = torusMesh(80);
const FAR = { ...surfaceMesh(1, 1, (u, v) => [u, v, 0]), position: [0, 0, 900] };
const balls = (positions, velocities, radius = 0.1) => [{ type: 'points', positions, velocities, radius }];

/** Directions that are spread evenly over the sphere. */
const directions = (count, length) =>
  Array.from({ length: count }, (_, index) => {
    const [z, angle] = [1 - (2 * index + 1) / count, 2.399963 * index];
    return [Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z].map(
      (part) => length * part,
    );
  });
const fromTube = ({ x, y, z }) => Math.hypot(Math.hypot(x, y) - 2, z);

describe.each(BACKENDS)('$kind', (backend) => {
  // Every scene has two meshes and gravity, so that all at rest share one kernel, and all that move another.
  const run = (meshes, bodies, seconds, { gravity = 0, dt = 0.01 } = {}) => {
    const colliders = [FAR, ...meshes].slice(-2).map((mesh) => ({ type: 'mesh', ...mesh }));
    const scene = sceneOf({ dt, forces: { gravity: { acceleration: [0, 0, -gravity] } }, colliders, bodies });
    return withSimulation(backend, scene, async (simulation) => {
      await simulation.step(Math.round(seconds / dt));
      return Object.assign(await readRows(simulation), {
        flagged: (await simulation.countFates()).stepTooLong,
      });
    });
  };

  test('a point at 100 m/s bounces off either side of a sheet, also on an edge and on a vertex', async () => {
    const starts = [
      [0.1, 0.03, 3.3],
      [0.1, 0.03, -3.3],
      [0.1, 0, 3.3],
      [0, 0, -3.3],
    ];
    const velocities = starts.map(([, , z]) => [0, 0, -100 * Math.sign(z)]);
    const rows = await run([{ ...FLOOR, restitution: 1 }], balls(starts, velocities, 0), 0.1);
    for (const [at, { position, velocity }] of rows.entries()) {
      expect(distance(position, starts[at].with(2, -0.067 * velocities[at][2]))).toBeLessThan(3e-3);
      expect(distance(velocity, [0, 0, -velocities[at][2]])).toBeLessThan(1e-3);
    }
  });

  test.each([0, 0.2])(
    'a gas of radius %d m at 100 m/s stays in a ring of 25,600 triangles, and keeps its speed',
    async (radius) => {
      const velocities = directions(32, 100);
      const starts = velocities.map(([x, y]) => [2 + x / 200, y / 200, 0.2]);
      const rows = await run([{ ...TORUS, restitution: 1 }], balls(starts, velocities, radius), 0.5);
      expect(Math.max(...rows.map(({ position }) => fromTube(position)))).toBeLessThan(1 - radius);
      expect(rows.map(({ velocity }) => velocity.length())).toEqual(rows.map(() => expect.closeTo(100, 1)));
      expect(rows.flagged).toBe(0);
    },
  );

  test('without a bounce, nothing at 100 m/s leaves the ring or gains speed', async () => {
    const velocities = directions(32, 100);
    const rows = await run(
      [TORUS],
      balls(
        velocities.map(() => [2, 0, 0]),
        velocities,
        0,
      ),
      0.2,
      { gravity: G },
    );
    expect(Math.max(...rows.map(({ position }) => fromTube(position)))).toBeLessThan(1);
    expect(Math.max(...rows.map(({ velocity }) => velocity.length()))).toBeLessThan(100.2);
  });

  test('a ball passes through the hole of the ring', async () => {
    const [{ position }] = await run([TORUS], balls([[0, 0, 3]], [[0, 0, -6]], 0.99), 1);
    expect(distance(position, [0, 0, -3])).toBeLessThan(1e-4);
  });

  test.each([0, 0.1, 1])('a slide of radius %d m over the seams stops after v²/(2 μ g)', async (radius) => {
    const floor = { ...FLOOR, thickness: 0.01, kineticFriction: 0.25, restitution: 0.5 };
    const headings = [0, 0.3, Math.PI / 4].map((angle) => [Math.cos(angle), Math.sin(angle), 0]);
    const start = [-1, -1, 0.005 + radius];
    const bodies = balls(
      headings.map(() => start),
      headings.map((heading) => heading.map((part) => 4 * part)),
      radius,
    );
    const rows = await run([floor], bodies, 2, { gravity: G, dt: 0.005 });
    for (const [at, { position, velocity }] of rows.entries()) {
      const end = start.map((value, axis) => value + (headings[at][axis] * 16) / (0.5 * G));
      expect([distance(position, end), velocity.length()]).toEqual([expect.closeTo(0, 2), 0]);
    }
    expect(rows.flagged).toBe(0);
  });

  test('a groove whose walls lean by α has the friction μ / sin α', async () => {
    const groove = {
      ...surfaceMesh(30, 2, (u, v) => [9 * u - 1, 2 * v - 1, Math.abs(2 * v - 1)]),
      kineticFriction: 0.25,
    };
    const start = [0, 0, 0.1 * Math.SQRT2];
    const [{ position }] = await run([groove], balls([start], [[4, 0, 0]]), 2, { gravity: G, dt: 0.005 });
    expect(distance(position, start.with(0, (16 * Math.SQRT1_2) / (0.5 * G)))).toBeLessThan(5e-3);
  });

  test('balls come to rest at the bottom of a funnel, where eight faces meet', async () => {
    const ring = Array.from({ length: 8 }, (_, at) => [
      Math.cos((at * Math.PI) / 4),
      Math.sin((at * Math.PI) / 4),
      1,
    ]);
    const faces = ring.map((_, at) => [8, at, (at + 1) % 8]);
    const funnel = {
      vertices: [...ring, [0, 0, 0]],
      faces,
      scale: 2,
      kineticFriction: 0.2,
      restitution: 0.3,
    };
    const starts = directions(8, 0.5).map(([x, y, z]) => [x, y, z + 2]);
    const rows = await run([funnel], balls(starts, directions(8, 1)), 6, { gravity: G });
    const height = 0.1 * Math.hypot(1, 1 / Math.cos(Math.PI / 8));
    for (const { position, velocity } of rows)
      expect([distance(position, [0, 0, height]), velocity.length()]).toEqual([
        expect.closeTo(0, 4),
        expect.closeTo(0, 5),
      ]);
    expect(rows.flagged).toBe(0);
  });

  test('a ball leaves the rim of an open mesh mirrored in the line from the rim to the ball', async () => {
    const [{ velocity }] = await run(
      [{ ...FLOOR, restitution: 1 }],
      balls([[5.4, 0.1, 1.5]], [[0, 0, -2]], 0.5),
      1,
    );
    expect(distance(velocity, [4 * 0.6 * 0.8, 0, 4 * 0.6 * 0.6 - 2])).toBeLessThan(1e-3);
  });

  test('a sheet at 100 m/s sends a resting point off at 200', async () => {
    const sheet = { ...FLOOR, restitution: 1, motion: { offset: [0, 0, '100*t'] } };
    const [{ velocity }] = await run([sheet], balls([[0.1, 0.2, 2.345]], [[0, 0, 0]], 0), 0.1);
    expect(distance(velocity, [0, 0, 200])).toBeLessThan(1e-3);
  });

  test('a turning sheet strikes at twice the speed of the point that hits, and carries what lies on it', async () => {
    const bat = { ...FLOOR, restitution: 1, motion: { rotationDeg: ['10*t*180/pi - 26', 0, 0] } };
    const [struck] = await run([bat], balls([[0.1, 3, 0.1]], [[0, 0, 0]]), 0.1);
    expect(distance(struck.velocity, [0, 0, 60])).toBeLessThan(0.05);
    const table = { ...FLOOR, staticFriction: 0.5, motion: { rotationDeg: [0, 0, 't*180/pi'] } };
    const [carried] = await run([table], balls([[2, 0, 0.1]], [[0, 2, 0]]), 2, { gravity: G });
    expect(distance(carried.position, [2 * Math.cos(2), 2 * Math.sin(2), 0.1])).toBeLessThan(5e-3);
  });

  test('a ring that tumbles keeps its points', async () => {
    const drum = {
      ...torusMesh(12),
      kineticFriction: 0.3,
      restitution: 0.3,
      motion: { rotationDeg: ['180*t', 0, 0] },
    };
    const velocities = directions(16, 10);
    const rows = await run(
      [drum],
      balls(
        velocities.map(() => [0, 2, 0]),
        velocities,
        0,
      ),
      2,
      { gravity: G },
    );
    expect(Math.max(...rows.map(({ position }) => fromTube(position)))).toBeLessThan(1);
  });
});

test('a mesh is placed by its unit, up axis, scale, rotation and position, as a cloth is', () => {
  const placing = {
    unit: 'cm',
    up: 'y',
    scale: 30,
    rotationDeg: [10, 20, 70],
    position: [1, 2, 3],
    thickness: 0.1,
  };
  const lists = surfaceMesh(3, 3, (u, v) => [5 + u, u * v, 2 * v]);
  const scene = sceneOf({ bodies: [], colliders: [{ type: 'mesh', ...lists, ...placing }] });
  const colliders = new ColliderSet(scene);
  for (const vertex of placedVertices(scene.colliders[0]))
    expect(colliders.distanceToSurface(new Vec3(...vertex), 0)).toBeCloseTo(0.05, 6);
});

test('a running scene can move or scale its mesh, but not take another', () => {
  const scene = sceneOf({ bodies: [], colliders: [{ type: 'mesh', ...FAR }] });
  const keeps = (setting) => sameStructure(scene, withSettings(scene, [`colliders.0.${setting}`]));
  expect(['scale=2', 'position=1,2,3', 'vertices.0=0,0,1', 'motion={}'].map(keeps)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
