import { parseScene } from '../src/scene/parse.ts';
import type { Scene } from '../src/scene/schema.ts';

export const sceneOf = (document: object): Scene => parseScene({ version: 1, ...document });

/** Stable orbits with fates on. None ends, so a round may take any number of steps and every one is work. */
export const orbiting = (count: number): Scene =>
  sceneOf({
    forces: { mobius: {} },
    bodies: [{ type: 'cloud', count, innerRadius: 90, radius: 150, speedSpread: 0.01, scatterDeg: 5 }],
    fates: {},
  });

export const ROPE_PARTICLES = 32;

/** Ropes near the closest stable orbit. They start upright, and the tide pulls them taut and swings them. */
export const tidalRopes = (particles: number, more = {}): Scene =>
  sceneOf({
    dt: 0.1,
    forces: { mobius: {} },
    bodies: [
      {
        type: 'ropes',
        count: ROPE_PARTICLES * Math.round(particles / ROPE_PARTICLES),
        length: 8,
        lay: 'outward',
        shape: 'ring',
        radius: 80,
        speedSpread: 0.01,
        ...more,
      },
    ],
    view: { camera: { distance: 220 } },
  });

const CLOTH_SPACING = 0.02;

/** Pinned along its top, and let go at rest. Its top links carry the weight of `loadRows` rows. */
export function hangingCloth(columns: number, rows: number, loadRows = rows, more = {}): Scene {
  const [width, height] = [(columns - 1) * CLOTH_SPACING, (rows - 1) * CLOTH_SPACING];
  return sceneOf({
    dt: 0.003 / Math.sqrt(loadRows),
    forces: { gravity: { acceleration: [0, 0, (-9.81 * (loadRows - 1)) / (rows - 1)] } },
    bodies: [
      {
        type: 'cloth',
        columns,
        rows,
        across: [width, 0, 0],
        down: [0, 0, -height],
        pinnedAt: ['top'],
        ...more,
      },
    ],
    view: { camera: { target: [width / 2, 0, -height / 2], distance: 2 * height, azimuthDeg: -70 } },
  });
}

export const sideOf = (particles: number): number => Math.round(Math.sqrt(particles));
export const squareCloth = (particles: number): Scene => hangingCloth(sideOf(particles), sideOf(particles));
