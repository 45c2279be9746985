// Moving a scene, or changing its units of length, time and mass, must do the same to its result.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withSimulation } from '../../src/simulation/backend.ts';
import { BACKENDS, sceneOf } from '../support/backends.ts';

const STEPS = 200;
const SAME_UNITS = { length: 1, time: 1, mass: 1, origin: [0, 0, 0] };

const between = (min, max) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000);
const vector = (size) => fc.tuple(between(-size, size), between(-size, size), between(-size, size));
const factor = (decades) => between(-decades, decades).map((power) => 10 ** power);
const numbers = fc.record({
  start: vector(1),
  velocity: vector(1),
  gravity: vector(5),
  strength: between(1, 10),
});

/** Converts a scene's numbers, each by the dimensions of its unit. */
function converter({ length, time, mass, origin }) {
  const scaled = (by) => (value) => (Array.isArray(value) ? value.map((part) => part * by) : value * by);
  return {
    place: (position) => position.map((part, axis) => (part + origin[axis]) * length),
    length: scaled(length),
    velocity: scaled(length / time),
    acceleration: scaled(length / time ** 2),
    gm: scaled(length ** 3 / time ** 2),
    mass: scaled(mass),
    massPerLength: scaled(mass / length),
    stiffness: scaled(mass / time ** 2),
    damping: scaled(mass / time),
  };
}

const particle = ({ start, velocity }, to) => ({
  type: 'points',
  positions: [to.place(start)],
  velocities: [to.velocity(velocity)],
});
const gravityOf = ({ gravity }, to) => ({ gravity: { acceleration: to.acceleration(gravity) } });

const SCENES = {
  gravity: (given, to) => ({ forces: gravityOf(given, to), bodies: [particle(given, to)] }),
  attractors: (given, to) => ({
    forces: {
      attractors: [
        { position: to.place([5, 0, 0]), gm: to.gm(given.strength) },
        { position: to.place([0, 1, 0]), gm: to.gm(2), softening: to.length(1) },
      ],
    },
    bodies: [particle(given, to)],
  }),
  drag: (given, to) => ({
    forces: {
      ...gravityOf(given, to),
      drag: {
        linear: to.damping(given.strength),
        quadratic: to.massPerLength(3),
        wind: to.velocity([1, 2, 0]),
      },
    },
    bodies: [{ ...particle(given, to), mass: to.mass(0.5) }],
  }),
  colliders: (given, to) => ({
    forces: gravityOf({ gravity: [given.gravity[0], given.gravity[1], -30] }, to),
    colliders: [
      {
        type: 'plane',
        point: to.place([0, 0, -2]),
        normal: [1, 0, 2],
        restitution: 0.5,
        kineticFriction: 0.1,
      },
      { type: 'plane', point: to.place([0, 0, -2]), normal: [-1, 0, 2], staticFriction: 0.2 },
      { type: 'sphere', center: to.place([0, 3, -2]), radius: to.length(1.5), restitution: 0.3 },
    ],
    bodies: [{ ...particle(given, to), radius: to.length(0.1) }],
  }),
  'a tether': (given, to) => ({
    forces: gravityOf(given, to),
    bodies: [{ ...particle(given, to), mass: to.mass(0.5), elasticity: to.stiffness(given.strength) }],
  }),
  'listed links': (given, to) => ({
    forces: gravityOf(given, to),
    bodies: [
      {
        type: 'points',
        positions: [[0, 0, 3], [0, 2, 2], given.start].map(to.place),
        velocities: [[0, 0, 0], [0, 0, 0], given.velocity].map(to.velocity),
        mass: to.mass([1, 2, 0.5]),
        pinned: [0],
        links: [
          { pairs: [[0, 1]] },
          {
            pairs: [[1, 2]],
            springConstant: to.stiffness(given.strength),
            damping: to.damping(0.3),
            innerFriction: to.damping(0.1),
          },
        ],
      },
    ],
  }),
  'a rope': (given, to) => ({
    forces: gravityOf(given, to),
    bodies: [
      {
        type: 'rope',
        particles: 4,
        from: to.place([0, 0, 4]),
        to: to.place(given.start),
        endVelocity: to.velocity(given.velocity),
        pinned: [0],
        mass: to.mass(1),
        springConstant: to.stiffness(10 * given.strength),
      },
    ],
  }),
};

/** Every coordinate and velocity at the end, converted back. */
function resultOf(backend, build, given, units) {
  const { length, time, origin } = units;
  const scene = sceneOf({ dt: 0.004 * time, ...build(given, converter(units)) });
  return withSimulation(backend, scene, async (simulation) => {
    await simulation.step(STEPS);
    const { position, velocity } = await simulation.read();
    return [
      ...Array.from(position, (part, at) => part / length - origin[at % 3]),
      ...Array.from(velocity, (part) => (part * time) / length),
    ];
  });
}

/** Any of these units keeps every number within the range of f32. */
const CHANGES = {
  moved: fc.record({ origin: vector(10) }),
  rescaled: fc.record({ length: factor(7), time: factor(4), mass: factor(12) }),
};
/** Rounding over the run, with room for the links, which turn a rounded position into velocity. */
const TOLERANCE = { cpu: 1e-9, gpu: 2e-3 };

describe.each(BACKENDS)('on the $kind', (backend) => {
  describe.each(Object.entries(SCENES))('a scene with %s', (_, build) => {
    test.each(Object.entries(CHANGES))('has the same result when %s', async (__, changes) => {
      const property = fc.asyncProperty(numbers, changes, async (given, change) => {
        const expected = await resultOf(backend, build, given, SAME_UNITS);
        const found = await resultOf(backend, build, given, { ...SAME_UNITS, ...change });
        const error = Math.max(...found.map((value, at) => Math.abs(value - expected[at])));
        expect(error).toBeLessThan(TOLERANCE[backend.kind]);
      });
      await fc.assert(property, { seed: 1, numRuns: 8 });
    });
  });
});
