// Every expected value is a closed form.
import { describe, expect, test } from 'vitest';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withSettings } from '../../src/scene/edit.ts';
import { sameStructure } from '../../src/simulation/structure.ts';
import { BACKENDS, distance, point, sceneOf, simulate } from '../support/backends.ts';

const G = 9.8;
const ball = (position, velocity, radius = 0) => [{ ...point(position, velocity)[0], radius }];

describe.each(BACKENDS)('$kind', (backend) => {
  // Every scene has two boxes and gravity, so that all share one kernel.
  const run = (boxes, bodies, seconds, { gravity = 0, dt = 0.01 } = {}) => {
    const colliders = [...boxes, { center: [0, 500, 0] }].slice(0, 2).map((box) => ({ type: 'box', ...box }));
    return simulate(
      backend,
      { dt, forces: { gravity: { acceleration: [0, 0, -gravity] } }, colliders, bodies },
      seconds,
    );
  };

  test('a ball at 100 m/s bounces off a plate of 1 mm that it would cross a thousand times in a step', async () => {
    const [{ position, velocity }] = await run(
      [{ size: [0.001, 8, 8], restitution: 1 }],
      ball([-3.3, 0, 0], [100, 10, 0]),
      0.1,
    );
    expect(distance(position, [-0.0005 - (10 - 3.2995), 1, 0])).toBeLessThan(1e-4);
    expect(distance(velocity, [-100, 10, 0])).toBeLessThan(1e-3);
  });

  test('the rotation is about X, then Y and then Z', async () => {
    // The turns take the box's own Z to −Y, keep it there, and then take it to (sin 30°, −cos 30°, 0).
    const box = { size: [9, 9, 1], rotationDeg: [90, 40, 30], restitution: 1 };
    const [{ velocity }] = await run([box], ball([0, -3, 0], [0, 4, 0]), 1);
    expect(distance(velocity, [2 * Math.sqrt(3), -2, 0])).toBeLessThan(1e-4);
  });

  test.each([
    ['an edge', [0.8, 0, 0.6]],
    ['a corner', [2 / 3, 1 / 3, 2 / 3]],
  ])('a ball leaves %s mirrored in the line from it to the ball', async (_, normal) => {
    const touching = normal.map((part) => Math.sign(part) + 0.5 * part);
    const start = touching.with(2, touching[2] + 1.234);
    const [{ velocity }] = await run([{ size: [2, 2, 2], restitution: 1 }], ball(start, [0, 0, -2], 0.5), 1);
    expect(
      distance(
        velocity,
        normal.map((part, axis) => 4 * normal[2] * part - (axis === 2 ? 2 : 0)),
      ),
    ).toBeLessThan(1e-3);
  });

  test('a slide over the seam of two boxes stops after v²/(2 μ g)', async () => {
    const boxes = [-2, 2].map((x) => ({ center: [x, 0, -0.5], size: [4, 2, 1], kineticFriction: 0.25 }));
    const [{ position, velocity }] = await run(boxes, ball([-1.5, 0, 0.1], [4, 0, 0], 0.1), 3, {
      gravity: G,
      dt: 0.002,
    });
    expect(distance(position, [16 / (0.5 * G) - 1.5, 0, 0.1])).toBeLessThan(2e-3);
    expect(velocity.length()).toBe(0);
  });

  test.each([
    [0.37, 0],
    [0.2, (G * (Math.sin(Math.PI / 9) - 0.2 * Math.cos(Math.PI / 9))) / 2],
  ])(
    'on a slope of 20° with a friction of %d, a particle goes %d m in a second',
    async (friction, expected) => {
      const start = [0.5 * Math.sin(Math.PI / 9), 0, 0.5 * Math.cos(Math.PI / 9)];
      const box = { size: [9, 2, 1], rotationDeg: [0, 20, 0], kineticFriction: friction };
      const [{ position }] = await run([box], ball(start, [0, 0, 0]), 1, { gravity: G });
      expect(distance(position, start)).toBeCloseTo(expected, 3);
    },
  );

  test('a particle that slides off the top falls from the edge, to within a step', async () => {
    const [{ position }] = await run(
      [{ center: [0, 0, -0.5], size: [2, 2, 1] }],
      ball([0, 0, 0], [2, 0, 0]),
      1.5,
      { gravity: G, dt: 0.002 },
    );
    expect(position.x).toBeCloseTo(3, 3);
    expect(Math.abs(position.z + G / 2)).toBeLessThan(G * 0.002);
  });

  test('a start inside leaves by the nearest face, without gaining speed', async () => {
    const [{ position, velocity }] = await run(
      [{ size: [4, 2, 6] }],
      ball([1, -0.7, 2], [0, 0, 0], 0.25),
      0.1,
    );
    expect([distance(position, [1, -1.25, 2]), velocity.length()]).toEqual([expect.closeTo(0, 5), 0]);
  });
});

test('a box needs a size, and kernels that a scene without one does not pay for', () => {
  expect(() => sceneOf({ bodies: [], colliders: [{ type: 'box', size: [1, 0, 1] }] })).toThrow(
    'colliders.0.size: found [1,0,1]',
  );
  const drop = builtInScene('drop');
  const as = (type) => withSettings(drop, [`colliders.0={"type": "${type}"}`]);
  expect([sameStructure(drop, as('sphere')), sameStructure(drop, as('box'))]).toEqual([true, false]);
});
