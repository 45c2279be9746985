// The expected values are closed forms, invariants, and distances found by trying the whole strip.
import { least } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { hollowOf } from '../../src/cpu/contact/shells/band.ts';
import { Surface } from '../../src/cpu/contact/surfaces.ts';
import { StripFrame } from '../../src/cpu/forces/strip.ts';
import { withSimulation } from '../../src/simulation/backend.ts';
import { readRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, sceneOf } from '../support/backends.ts';

const NO_FIELD = { gm: 0, surfaceGravity: 0, groundRate: 0, surfaceDrag: 0, contactHeight: 0 };
const DEFAULT_SIZE = { radius: 20, halfWidth: 5 };
const listOf = ({ x, y, z }) => [x, y, z];
/** Numbers in [0, 1) that are spread evenly, in up to four dimensions. */
const draws = (count) =>
  Array.from({ length: count }, (_, index) =>
    [0.856675, 0.733892, 0.628707, 0.538597].map((step) => (step * (index + 1)) % 1),
  );

function pointOn({ radius }, azimuth, across) {
  const frame = new StripFrame().setAzimuth(azimuth);
  return new Vec3().add(frame.outward, radius).add(frame.across, across);
}

function normalAt(size, azimuth, across) {
  const along = pointOn(size, azimuth + 1e-6, across).add(pointOn(size, azimuth - 1e-6, across), -1);
  const normal = along.cross(new StripFrame().setAzimuth(azimuth).across);
  return normal.scale(1 / normal.length());
}

/** The distance from the strip's middle surface, by ever finer grids of azimuths. */
function distanceFrom(size, point) {
  const toLine = (azimuth) => {
    const across = pointOn(size, azimuth, 0)
      .scale(-1)
      .add(point)
      .dot(new StripFrame().setAzimuth(azimuth).across);
    return pointOn(size, azimuth, Math.min(Math.max(across, -size.halfWidth), size.halfWidth)).distanceTo(
      point,
    );
  };
  let best = 0;
  for (let spacing = Math.PI / 40; spacing > 1e-7; spacing /= 30)
    best = least(
      Array.from({ length: 81 }, (_, at) => best + (at - 40) * spacing),
      toLine,
    );
  return toLine(best);
}

describe.each(BACKENDS)('$kind', (backend) => {
  // Every scene has the field, gravity and one listed body, so that all share one kernel.
  const run = (strip, points, seconds, { field = {}, gravity = 0, dt = 0.01 } = {}) => {
    const forces = { mobius: { ...NO_FIELD, ...field }, gravity: { acceleration: [0, 0, -gravity] } };
    const scene = sceneOf({
      dt,
      forces,
      colliders: [{ type: 'strip', ...strip }],
      bodies: [{ type: 'points', ...points }],
    });
    return withSimulation(backend, scene, async (simulation) => {
      await simulation.step(Math.round(seconds / dt));
      expect((await simulation.countFates()).stepTooLong).toBe(0);
      return readRows(simulation);
    });
  };

  test('points at 100 m/s come straight back from a strip of 1 cm, anywhere on its one face', async () => {
    const targets = draws(60).map(([a, b]) => [4 * Math.PI * a, 9.8 * b - 4.9]);
    const positions = targets.map(([azimuth, across]) =>
      listOf(pointOn(DEFAULT_SIZE, azimuth, across).add(normalAt(DEFAULT_SIZE, azimuth, across), 2.505)),
    );
    const velocities = targets.map(([azimuth, across]) =>
      listOf(normalAt(DEFAULT_SIZE, azimuth, across).scale(-100)),
    );
    const rows = await run({ thickness: 0.01, restitution: 1 }, { positions, velocities }, 0.05);
    expect(Math.max(...rows.map(({ position }, at) => distance(position, positions[at])))).toBeLessThan(1e-3);
  });

  test('a ball leaves the edge mirrored in the line from the edge to the ball', async () => {
    // At an azimuth of π the strip is level, and its edge leans along the Y axis only.
    const edge = pointOn(DEFAULT_SIZE, Math.PI, 5);
    const normal = normalAt(DEFAULT_SIZE, Math.PI, 5)
      .scale(0.6)
      .add(new Vec3(-0.8, 0, 0));
    const start = new Vec3()
      .copy(edge)
      .add(normal, 0.5)
      .add(new Vec3(-1, 0, 0));
    const points = { positions: [listOf(start)], velocities: [[2, 0, 0]], radius: 0.3 };
    const [{ velocity }] = await run({ thickness: 0.4, restitution: 1 }, points, 1);
    expect(distance(velocity, listOf(new Vec3(2, 0, 0).add(normal, 4 * 0.8)))).toBeLessThan(1e-3);
  });

  test.each([DEFAULT_SIZE, { radius: 10, halfWidth: 5.7 }])(
    'a start within a strip of radius $radius m moves to the nearest point outside',
    async (size) => {
      const starts = draws(60).map(([a, b, c]) =>
        pointOn(size, 4 * Math.PI * a, (2.3 * b - 1.15) * size.halfWidth).add(
          new StripFrame().setAzimuth(4 * Math.PI * a).normal,
          0.05 + c / 2,
        ),
      );
      const rows = await run({ thickness: 0.6 }, { positions: starts.map(listOf), radius: 0.8 }, 0.01, {
        field: size,
      });
      for (const [at, { position, velocity }] of rows.entries()) {
        const depth = Math.max(1.1 - distanceFrom(size, starts[at]), 0);
        expect([position.distanceTo(starts[at]), velocity.length()]).toEqual([expect.closeTo(depth, 4), 0]);
        expect(distanceFrom(size, position)).toBeGreaterThan(1.1 - 1e-4);
      }
    },
  );

  test('across the level part, a slide stops after v²/(2 μ g) and stays', async () => {
    const points = { positions: [[-20, 0, 0.15]], velocities: [[0.5, 0, 0]], radius: 0.05 };
    const [{ position, velocity }] = await run({ thickness: 0.2, kineticFriction: 0.1 }, points, 2, {
      gravity: 5,
    });
    expect([distance(position, [-19.75, 0, 0.15]), velocity.length()]).toEqual([expect.closeTo(0, 2), 0]);
  });

  test('a slide at 100 m/s round the inside of a strip of 5 cm never cuts through it', async () => {
    // At an azimuth of 0 the strip stands upright, and the field's normal n points outward.
    const points = { positions: [[19.975, 0, 0]], velocities: [[0, 100, 0]] };
    for (const seconds of [0.02, 0.06, 0.12]) {
      const [{ position, velocity }] = await run({ thickness: 0.05 }, points, seconds, { dt: 0.02 });
      const frame = new StripFrame().setAzimuth(Math.atan2(position.y, position.x));
      expect(new Vec3().copy(position).add(frame.outward, -20).dot(frame.normal)).toBeCloseTo(-0.025, 3);
      expect(velocity.length()).toBeGreaterThan(98);
      expect(velocity.length()).toBeLessThanOrEqual(100);
    }
  });
});

test.each([DEFAULT_SIZE, { radius: 10, halfWidth: 5.99 }, { radius: 10, halfWidth: 0.3 }])(
  'no path meets a strip of half width $halfWidth m before the bound that contact takes',
  (size) => {
    const scene = sceneOf({
      forces: { mobius: size },
      colliders: [{ type: 'strip', thickness: 0.02 }],
      bodies: [],
    });
    const surface = new Surface(scene.colliders[0], scene.forces);
    const hollow = hollowOf(surface.placement);
    const onStrip = draws(3000).map(([a, b]) => pointOn(size, 2 * Math.PI * a, (2 * b - 1) * size.halfWidth));
    for (const [a, b, c, d] of draws(200)) {
      const tube = new StripFrame().setAzimuth(2 * Math.PI * a);
      const out = c * (size.halfWidth + 5 * hollow);
      const point = pointOn(size, 2 * Math.PI * a, out * Math.cos(7 * b)).add(
        tube.normal,
        out * Math.sin(7 * b),
      );
      const radius = d * hollow;
      const away = surface.measure({ radius, travel: 0, rounding: 0 }, point) + radius + 0.01;
      expect(away).toBeLessThan(distanceFrom(size, point) + 1e-9);
      // The tangent plane, bent to the radius `hollow`, has the whole strip behind it.
      const beyond = onStrip.filter((other) => {
        const offset = new Vec3().copy(other).add(point, -1);
        return (
          offset.length() < away - 1e-9 ||
          away + offset.dot(surface.normal) - offset.dot(offset) / (2 * hollow) > 1e-9
        );
      });
      expect(beyond).toEqual([]);
    }
  },
);

test('a solid strip needs the field, and room in its middle', () => {
  const withStrip = (forces) => () => sceneOf({ forces, colliders: [{ type: 'strip' }], bodies: [] });
  expect(withStrip({})).toThrow('colliders.0.type: found "strip", which takes its size from the field');
  expect(withStrip({ mobius: { halfWidth: 12 } })).toThrow('reaches 12.5 m from its centre circle');
});
