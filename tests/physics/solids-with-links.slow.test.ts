import { expect, test } from 'vitest';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { StripFrame } from '../../src/cpu/forces/strip.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { readRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, sceneOf, simulate } from '../support/backends.ts';
import { surfaceMesh } from '../support/solids.ts';

const backendOf = (kind) => BACKENDS.find((backend) => backend.kind === kind);

/** Whether the line between two points passes through the strip's middle surface. */
function crossesStrip(from, to) {
  const frame = new StripFrame().setAzimuth(Math.atan2(from.y + to.y, from.x + to.x));
  const [start, end] = [from, to].map((point) => new Vec3().copy(point).add(frame.outward, -20));
  const [before, after] = [start.dot(frame.normal), end.dot(frame.normal)];
  const across = (after * start.dot(frame.across) - before * end.dot(frame.across)) / (after - before);
  return before * after < 0 && Math.abs(across) < 5;
}

// The GPU takes one solver through each scene, since a kernel takes seconds to compile.
test.each([
  ['cpu', 'direct', 0.02],
  ['cpu', 'iterative', 0.005],
  ['gpu', 'iterative', 0.005],
])(
  'on the %s with the %s solver, no link of a cloth that hangs over a solid strip cuts its edge',
  async (kind, linkSolver, dt) => {
    const [columns, rows] = [3, 40];
    const cloth = {
      columns,
      rows,
      corner: [-30, -0.5, 2],
      across: [0, 1, 0],
      down: [20, 0, 0],
      pinnedAt: [],
    };
    const scene = sceneOf({
      dt,
      linkSolver,
      forces: { mobius: { gm: 0, contactHeight: 0, surfaceDrag: 1 }, gravity: {} },
      colliders: [{ type: 'strip', thickness: 0.2, staticFriction: 0.5, kineticFriction: 0.4 }],
      bodies: [{ type: 'cloth', ...cloth, radius: 0.3 }],
    });
    await withSimulation(backendOf(kind), scene, async (simulation) => {
      let points;
      while (simulation.time < 4) {
        await simulation.step(Math.round(0.2 / dt));
        points = (await readRows(simulation)).map(({ position }) => position);
        expect(points.slice(columns).filter((point, at) => crossesStrip(points[at], point))).toEqual([]);
      }
      const heights = [0, rows / 2, rows - 1].map((row) => points[columns * row + 1].z);
      expect([heights[0] < -1, heights[1], heights[2] < -1]).toEqual([true, expect.closeTo(0.4, 1), true]);
    });
  },
);

test.each([
  ['cpu', 'iterative'],
  ['cpu', 'direct'],
  ['gpu', 'direct'],
])(
  'on the %s with the %s solver, a rope falls on a mesh that moves steadily as on one at rest',
  async (kind, linkSolver) => {
    const ridge = {
      type: 'mesh',
      ...surfaceMesh(4, 4, (u, v) => [4 * u - 2, 4 * v - 2, -Math.abs(2 * u - 1)]),
    };
    const rope = {
      type: 'rope',
      particles: 9,
      from: [-0.55, 0.1, 0.3],
      to: [0.65, 0.1, 0.3],
      pinned: [],
      radius: 0.1,
    };
    const after = (drift) => {
      const colliders = [
        { ...ridge, kineticFriction: 0.4, motion: { offset: drift.map((speed) => `${speed}*t`) } },
      ];
      const bodies = [{ ...rope, velocity: drift }];
      return simulate(
        backendOf(kind),
        { dt: 0.002, linkSolver, forces: { gravity: {} }, colliders, bodies },
        0.6,
      );
    };
    const drift = [2, -1, 3];
    const [still, moved] = [await after([0, 0, 0]), await after(drift)];
    for (const [at, { position }] of still.entries()) {
      const { x, y, z } = position;
      expect(z + Math.abs(x) / 2).toBeCloseTo(0.11, 1);
      const expected = [x, y, z].map((value, axis) => value + 0.6 * drift[axis]);
      expect(distance(moved[at].position, expected)).toBeLessThan(5e-3);
    }
  },
);
