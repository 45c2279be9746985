import { Vec3 } from '../../../src/cpu/common/vector.ts';

/** Balls in a field of no strength, so that scenes with and without gravity share their kernels. */
export function balls(collisions, body, { gravity = 0, ...rest } = {}) {
  return {
    dt: 0.002,
    forces: { gravity: { acceleration: [0, 0, -gravity] } },
    collisions,
    bodies: [{ type: 'points', radius: 0.05, ...body }],
    ...rest,
  };
}

/** A repeatable stream of numbers in [0, 1). */
export function randomNumbers(seed = 1) {
  return () => (seed = (seed * 16807) % 2147483647) / 2147483647;
}

/** Points on a cubic lattice that is centred on the Z axis, each moved at random by up to `jitter`. */
export function lattice([nx, ny, nz], spacing, jitter = 0, bottom = 0) {
  const random = randomNumbers();
  return Array.from({ length: nx * ny * nz }, (_, at) =>
    [
      ((at % nx) - (nx - 1) / 2) * spacing,
      ((Math.floor(at / nx) % ny) - (ny - 1) / 2) * spacing,
      bottom + Math.floor(at / (nx * ny)) * spacing,
    ].map((value) => value + jitter * (random() - 0.5)),
  );
}

/** The greatest overlap of any pair, as a fraction of the diameter, by trying them all. */
export function greatestOverlap(rows, radius) {
  let nearest = Infinity;
  for (const [at, { position }] of rows.entries())
    for (let other = 0; other < at; other++)
      nearest = Math.min(nearest, position.distanceTo(rows[other].position));
  return 1 - nearest / (2 * radius);
}

export function momentumOf(rows, masses) {
  return rows.reduce((sum, { velocity }, at) => sum.add(velocity, masses[at]), new Vec3());
}

export const speedsOf = (rows) => rows.map(({ velocity }) => velocity.length());
