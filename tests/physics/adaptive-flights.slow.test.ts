import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { Particle } from '../../src/cpu/common/particle.ts';
import { flyAdaptively } from '../../src/cpu/step/adaptive/flight.ts';
import { Stepper } from '../../src/cpu/step/stepper.ts';
import { ESCAPED, FLYING, LANDED } from '../../src/simulation/fates.ts';
import { finalRows } from '../../src/validate/sample.ts';
import { BACKENDS, distance, point, sceneOf, simulate } from '../support/backends.ts';

const adaptive = (scene) => sceneOf({ fates: {}, flights: { stepping: 'adaptive' }, ...scene });
const fly = (backend, scene) => finalRows(backend, adaptive(scene), 1000);

const PLANET = { attractors: [{ gm: 100 }] };
const energyOf = ({ position, velocity }) => velocity.dot(velocity) / 2 - 100 / position.length();
/** Starts at this distance in several directions, each at right angles to its velocity. */
function apsides(radius, speeds) {
  const angles = speeds.map((_, at) => 0.7 * at);
  return [
    {
      type: 'points',
      positions: angles.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle), 0]),
      velocities: angles.map((angle, at) =>
        [-0.8 * Math.sin(angle), 0.8 * Math.cos(angle), 0.6].map((part) => part * speeds[at]),
      ),
    },
  ];
}

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('a pass that a fixed step throws out stays bound', async () => {
    const period = 2 * Math.PI * Math.sqrt((100 / (2 * 9.955)) ** 3 / 100);
    const scene = { duration: 9 * period, forces: PLANET, bodies: point([10, 0, 0], [0, 0.3, 0]) };
    const [flight] = await fly(backend, scene);
    expect(flight).toMatchObject({ fate: FLYING, stepTooLong: 0, roundingLoss: 0 });
    expect(energyOf(flight) / -9.955).toBeCloseTo(1, 3);
    expect(flight.maxDistance).toBeCloseTo(10, 2);
  });

  test('an orbit of eccentricity 0.9 keeps its energy within 0.1% for a thousand turns, even at periapsis', async () => {
    const period = 2 * Math.PI * Math.sqrt(10 ** 3 / 100);
    const speed = Math.sqrt((100 / 10) * (0.1 / 1.9));
    const orbit = { forces: PLANET, bodies: apsides(19, [speed]) };
    const [flight] = await fly(backend, { ...orbit, duration: 1000 * period });
    expect(Math.abs(flight.turns)).toBeCloseTo(1000, -0.5);
    const [atPeriapsis] = await fly(backend, { ...orbit, duration: period / 2 });
    expect(atPeriapsis.position.length()).toBeCloseTo(1, 2);
    const [drift, swing] = [flight, atPeriapsis].map((each) => Math.abs(energyOf(each) / -5 - 1));
    expect(drift + swing).toBeLessThan(0.001);
  });

  test.each([0.02, 0.1])('at an accuracy of %f, a pass keeps its energy or is flagged', async (accuracy) => {
    const speeds = [1, 0.3, 0.1, 0.05, 0.03, 0.02, 0.01, 0.003, 0.001, 0];
    const flights = await fly(backend, {
      duration: 7,
      flights: { stepping: 'adaptive', accuracy },
      forces: PLANET,
      bodies: apsides(10, speeds),
    });
    const errors = flights.map((flight, at) => Math.abs(energyOf(flight) / (speeds[at] ** 2 / 2 - 10) - 1));
    expect(Math.max(...errors.filter((_, at) => !flights[at].stepTooLong))).toBeLessThan(0.005);
    expect([flights[1].stepTooLong, flights.at(-1).stepTooLong]).toEqual([0, 1]);
  });

  const AMONG_COLLIDERS = {
    forces: { gravity: { acceleration: [0, 0, -10] } },
    colliders: [
      { type: 'plane', kineticFriction: 0.2, staticFriction: 0.2 },
      { type: 'capsule', from: [480, 99, 320], to: [480, 101, 320], radius: 0.01 },
    ],
  };

  test('a shell lands where its parabola does, and reaches its apex', async () => {
    const [shell] = await fly(backend, { ...AMONG_COLLIDERS, bodies: point([0, 0, 0], [30, 0, 80]) });
    expect(shell.fate).toBe(LANDED);
    expect(shell.fateTime).toBeCloseTo(16, 4);
    expect(distance(shell.position, [480, 0, 0])).toBeLessThan(0.002);
    const farthest = Math.max(
      ...Array.from({ length: 16_001 }, (_, ms) => Math.hypot(0.03 * ms, 0.08 * ms - 5e-6 * ms * ms)),
    );
    expect(shell.maxDistance / farthest).toBeCloseTo(1, 4);
  });

  test('a shell does not step over a wire', async () => {
    const [shell] = await fly(backend, { ...AMONG_COLLIDERS, bodies: point([0, 100, 0], [60, 0, 80]) });
    expect(shell.fate).toBe(LANDED);
    expect(shell.fateTime).toBeCloseTo(8 - 0.01 / 60, 4);
  });

  test('a slide ends after v²/(2 μ g)', async () => {
    const [puck] = await fly(backend, {
      ...AMONG_COLLIDERS,
      duration: 3,
      bodies: point([0, 0, 0], [4, 0, 0]),
    });
    expect(puck.fate).toBe(FLYING);
    expect(distance(puck.position, [4, 0, 0])).toBeLessThan(0.01);
  });

  test('without forces a flight escapes at the radius', async () => {
    const [flight] = await fly(backend, { bodies: point([0, 120, 0], [2, 0, 0]) });
    expect(flight.fate).toBe(ESCAPED);
    expect(flight.fateTime).toBeCloseTo(80, 3);
  });

  test.each([
    [0, 5],
    [0.0031, 5],
    [17.321, 2.5],
    [17.321, 0.001],
    [17.321, 0.0055],
  ])('a burn from %f s for %f s gives its whole speed', async (start, duration) => {
    const [flight] = await fly(backend, {
      duration: 30,
      forces: { thrust: { acceleration: 2, start, duration } },
      fates: { escapeRadius: 1e4 },
      bodies: point([0, 5, 0], [1, 0, 0]),
    });
    expect((flight.velocity.x - 1) / (2 * duration)).toBeCloseTo(1, duration < 1 ? 2 : 4);
    expect(flight.position.x).toBeCloseTo(30 + 2 * duration * (30 - start - duration / 2), 2);
  });

  test.each([0.05, 5, 5000])('a fall under a linear drag of %f/s follows its closed form', async (linear) => {
    const [flight] = await fly(backend, {
      duration: 4,
      forces: { gravity: { acceleration: [0, 0, -10] }, drag: { linear } },
      bodies: point([0, 0, 0], [20, 0, 0]),
    });
    const decayed = (1 - Math.exp(-4 * linear)) / linear;
    const expected = [20 * decayed, 0, (-10 / linear) * (4 - decayed)];
    expect(distance(flight.position, expected) / Math.hypot(...expected)).toBeLessThan(1e-4);
  });

  test('a tether swings with its period, and per-step damping keeps the scene’s step', async () => {
    const [body] = point([1000, 0, 0], [0, 1, 0]);
    const scene = { duration: 20, fates: { escapeRadius: 1e4 } };
    const [swinging] = await fly(backend, { ...scene, bodies: [{ ...body, elasticity: 1 }] });
    expect(swinging.position.y).toBeCloseTo(Math.sin(20), 3);
    const [damped] = await fly(backend, { ...scene, bodies: [{ ...body, stepDamping: 0.001 }] });
    expect(damped.position.y).toBeCloseTo(0.004 * 999 * (1 - 0.999 ** 5000), 3);
  });

  test('under a Sun it converges on fixed steps at second order', async () => {
    const scene = { forces: { sun: { gm: 1e5, distance: 500 } }, bodies: point([90, 20, 5], [0, 1, 0]) };
    const [expected] = await simulate(cpuBackend, scene, 60);
    const errors = [];
    for (const accuracy of [0.04, 0.02]) {
      const flights = { stepping: 'adaptive', accuracy };
      const [flight] = await fly(backend, { ...scene, flights, duration: 60, fates: { escapeRadius: 1e4 } });
      errors.push(flight.position.distanceTo(expected.position) / expected.position.length());
    }
    expect(errors[0] / errors[1]).toBeCloseTo(4, 0);
    expect(errors[1]).toBeLessThan(0.02 ** 2);
  });
});

test('no step over dt crosses the torus wall, h = 0, the ground or the escape radius, or turns far about the axis', () => {
  const scene = adaptive({
    flights: { stepping: 'adaptive', accuracy: 0.1 },
    forces: { mobius: { gm: 113 } },
    bodies: [{ type: 'edge-launch', count: 600, spreadDeg: 2, speedSpread: 0.1 }],
  });
  const stepper = new Stepper(scene);
  const sideOf = (position) => {
    const { inside, touching, height, normal } = stepper.forces.sample(position).surface;
    return { zone: [inside, touching, position.length() > 200].join(), up: normal.scale(Math.sign(height)) };
  };
  const longest = { crossing: 0, any: 0, turn: 0 };
  for (let index = 0; index < 600; index++) {
    const particle = new Particle(scene.seed, 0, index);
    stepper.spawn(particle);
    flyAdaptively(scene, particle, (from, to, start, end) => {
      const [before, after] = [sideOf(from), sideOf(to)];
      const steps = (end - start) / scene.dt;
      longest.any = Math.max(longest.any, steps);
      if (before.zone !== after.zone || before.up.dot(after.up) < 0)
        longest.crossing = Math.max(longest.crossing, steps);
      const turn = Math.abs(Math.atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y));
      if (steps > 1.001) longest.turn = Math.max(longest.turn, turn);
    });
  }
  expect(longest.crossing).toBeCloseTo(1, 6);
  expect(longest.turn).toBeLessThan(0.5);
  expect(longest.any).toBeGreaterThan(1000);
});

describe('at the strip, against fixed steps that are 32 times shorter', () => {
  const scene = {
    duration: 12,
    forces: { mobius: { gm: 130 } },
    bodies: [{ type: 'edge-launch', count: 24, spreadDeg: 2, speedSpread: 0.1 }],
    fates: {},
  };
  const truth = () => simulate(cpuBackend, { ...scene, dt: 0.004 / 32 }, 12);
  let expected;
  const errorsOf = async (flights) => {
    expected ??= await truth();
    expect(flights.map(({ fate }) => fate)).toEqual(expected.map(({ fate }) => fate));
    return flights
      .map(({ position }, at) => position.distanceTo(expected[at].position))
      .toSorted((a, b) => a - b);
  };

  test.each(BACKENDS)('flights on the $kind end closer than fixed steps of dt do', async (backend) => {
    const [found, fixed] = [
      await errorsOf(await fly(backend, scene)),
      await errorsOf(await simulate(cpuBackend, scene, 12)),
    ];
    expect(found[12]).toBeLessThan(fixed[12]);
    expect(found[22]).toBeLessThan(fixed[22]);
  });
});
