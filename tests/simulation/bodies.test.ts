import { describe, expect, test } from 'vitest';
import { separation } from '../../src/validate/sample.ts';
import { BACKENDS, distance, simulate } from '../support/backends.ts';

const forces = { mobius: {} };
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** Across the strip and above it, in m. */
function stripPlace({ x, y, z }) {
  const half = Math.atan2(y, x) / 2;
  const out = Math.hypot(x, y) - 20;
  return {
    across: out * Math.sin(half) + z * Math.cos(half),
    height: out * Math.cos(half) - z * Math.sin(half),
  };
}

describe.each(BACKENDS)('$kind', (backend) => {
  const starts = (body, more = {}) => simulate(backend, { forces, bodies: [body], ...more }, 0);

  test("a cloud about an attractor off the origin has that attractor's circular speed", async () => {
    const center = [30, -10, 5];
    const cloud = {
      type: 'cloud',
      count: 200,
      shape: 'ring',
      radius: 4,
      thickness: 0,
      speedSpread: 0,
      center,
    };
    const rows = await starts(cloud, { forces: { attractors: [{ position: center, gm: 100 }] } });
    for (const { position, velocity } of rows)
      expect([distance(position, center), velocity.length()]).toEqual([
        expect.closeTo(4, 4),
        expect.closeTo(5, 4),
      ]);
  });

  test('edge launches leave the edge, taking the exits in turn', async () => {
    const rows = await starts({ type: 'edge-launch', count: 2000 });
    for (const { id, position, velocity } of rows) {
      const { across, height } = stripPlace(position);
      expect([Math.abs(across), Math.abs(height)]).toEqual([expect.closeTo(5, 4), expect.closeTo(0.5, 4)]);
      expect(velocity.length()).toBeCloseTo([1.5, 3, 5.5, Math.hypot(3, 5.5)][id % 4], 4);
    }
    const places = rows.map(({ position }) => stripPlace(position));
    expect(Math.abs(mean(places.map(({ across }) => Math.sign(across))))).toBeLessThan(0.09);
    expect(Math.abs(mean(places.map(({ across, height }) => Math.sign(across * height))))).toBeLessThan(0.09);
  });

  test('surface jumps cover both faces, just clear of the ground', async () => {
    const rows = await starts({ type: 'surface-jump', count: 2000, groundSpeed: 3, jumpSpeed: 4 });
    const places = rows.map(({ position }) => stripPlace(position));
    for (const { height } of places) expect(Math.abs(height)).toBeCloseTo(0.501, 4);
    for (const { velocity } of rows) expect(velocity.length()).toBeCloseTo(5, 4);
    expect(Math.abs(mean(places.map(({ height }) => Math.sign(height))))).toBeLessThan(0.09);
    expect(Math.abs(mean(places.map(({ across }) => Math.abs(across))) - 2.5)).toBeLessThan(0.13);
  });

  test.each([
    { type: 'edge-launch', exits: ['jump'], face: 'plus' },
    { type: 'surface-jump', jumpSpeed: 5.5 },
  ])('the spreads of a $type are triangular, and bounded as given', async (body) => {
    // At 180° the normal is −z, and the strip runs along y.
    const rows = await starts({ ...body, count: 2000, azimuthDeg: 180, spreadDeg: 10, speedSpread: 0.5 });
    const tangent = Math.tan(Math.PI / 18);
    for (const deviationOf of [
      (velocity) => (velocity.length() - 5.5) / 0.5,
      ({ x, z }) => x / z / tangent,
      ({ y, z }) => y / z / tangent,
    ]) {
      const deviations = rows.map(({ velocity }) => deviationOf(velocity));
      expect(Math.max(...deviations.map(Math.abs))).toSatisfy((most) => most > 0.9 && most < 1.0001);
      expect(Math.abs(mean(deviations))).toBeLessThan(0.03);
      expect(Math.abs(mean(deviations.map((each) => each ** 2)) - 1 / 6)).toBeLessThan(0.015);
    }
  });

  test('a spread turns a walk within the surface, and never makes it a jump', async () => {
    const walk = { type: 'edge-launch', exits: ['walk'], azimuthDeg: 180, headingDeg: 0 };
    const rows = await starts({ ...walk, count: 500, spreadDeg: 10, speedSpread: 0.5 });
    const headings = rows.map(({ velocity: { x, y } }) => (Math.abs(Math.atan(y / x)) * 180) / Math.PI);
    expect(Math.max(...headings)).toSatisfy((most) => most > 8.5 && most < 10.001);
    expect(Math.max(...rows.map(({ velocity }) => Math.abs(velocity.z)))).toBeLessThan(1e-4);
  });

  test.each([
    ['disc', ({ x, y, z }) => [(Math.hypot(x, y) - 70) / 10, z / 2]],
    ['ring', ({ x, y, z }) => [Math.hypot(Math.hypot(x, y) - 80, z) / 2]],
    ['shell', ({ x, y, z }) => [(Math.hypot(x, y, z) - 80) / 2]],
  ])('a %s fills its shape and no more', async (shape, extents) => {
    const rows = await starts({
      type: 'cloud',
      count: 1000,
      shape,
      innerRadius: 60,
      radius: 80,
      thickness: 4,
    });
    const reach = Math.max(...rows.flatMap(({ position }) => extents(position).map(Math.abs)));
    expect(Math.abs(reach - 0.99)).toBeLessThan(0.0101);
  });

  test('a cloud at the circular speed keeps its radius', async () => {
    const bodies = [{ type: 'cloud', count: 16, shape: 'ring', radius: 90, thickness: 0, speedSpread: 0 }];
    const rows = await simulate(backend, { dt: 0.05, forces: { mobius: { targetHeight: 0 } }, bodies }, 200);
    for (const { position } of rows) expect(position.length()).toBeCloseTo(90, 1);
  });

  test.each([
    [0.98, 0],
    [1.02, 32],
  ])('at %d of the escape speed, %d of 32 escape', async (speed, escaped) => {
    const cloud = {
      type: 'cloud',
      count: 32,
      shape: 'shell',
      radius: 190,
      speedUnit: 'escape',
      speed,
      speedSpread: 0,
      climbDeg: 90,
    };
    const rows = await simulate(backend, { dt: 0.05, forces, bodies: [cloud], fates: {} }, 30);
    expect(rows.filter(({ stopped }) => stopped)).toHaveLength(escaped);
  });

  test('a start depends on the index in its body, not on the counts', async () => {
    const second = async (first, count) =>
      (
        await simulate(
          backend,
          {
            forces,
            bodies: [
              { type: 'cloud', count: first },
              { type: 'edge-launch', count },
            ],
          },
          0,
        )
      )
        .slice(first, first + 10)
        .map(({ position }) => position);
    expect(await second(3, 10)).toEqual(await second(70, 500));
  });
});

test('both backends generate the same starts', async () => {
  const cloud = {
    type: 'cloud',
    count: 500,
    tiltDeg: 25,
    headingDeg: 40,
    climbDeg: -15,
    scatterDeg: 30,
    thickness: 9,
    headStart: 20,
  };
  const bodies = [
    { type: 'edge-launch', count: 500, exits: ['running-jump', 'walk', 'jump'], walkSpeed: 1.25 },
    { type: 'surface-jump', count: 500, groundSpeed: 2 },
    { ...cloud, innerRadius: 50, arms: 5, armWidth: 0.4, armTwistDeg: -300 },
    { ...cloud, shape: 'ring', speedUnit: 'escape' },
    { ...cloud, shape: 'shell', speedUnit: 'm/s', speed: 3 },
  ];
  const [cpu, gpu] = await Promise.all(
    BACKENDS.map((backend) => simulate(backend, { seed: 4_000_000_000, forces, bodies }, 0)),
  );
  for (const member of ['position', 'velocity'] as const) {
    const errors = cpu.map((row, id) => separation(row[member], gpu[id][member]) / row[member].length());
    expect(Math.max(...errors)).toBeLessThan(32 * 2 ** -23);
  }
});
