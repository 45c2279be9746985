import * as z from 'zod';
import { gridTopology } from '../constraints/grid.ts';
import { clothFields } from '../constraints/link-fields.ts';
import { listing, integer, point, vector, type Vector } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { motion, pinned, requirePinsWithin } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';

const SIDE = { min: 2, max: LIMITS.clothSide };
const PLACES = [
  'top',
  'bottom',
  'left',
  'right',
  'top-left',
  'top-right',
  'bottom-left',
  'bottom-right',
] as const;

const schema = z
  .strictObject({
    type: z.literal('cloth'),
    ...listing,
    columns: integer(32, SIDE, { title: 'Columns', description: 'Particles along the top edge.' }),
    rows: integer(32, SIDE, {
      title: 'Rows',
      description: 'Particles along the left edge. Indices run along the top row first.',
    }),
    ...clothFields(
      { description: 'The links between neighbours in a row or a column.' },
      { description: 'The two diagonal links of each face.' },
      { description: 'The links that skip one particle in a row or a column.' },
    ),
    pinnedAt: z
      .array(z.enum(PLACES))
      .max(PLACES.length)
      .default(() => [])
      .meta({ title: 'Pinned at', advanced: true, description: 'Edges and corners that are pinned.' }),
    pinned,
    motion,
    corner: point([0, 0, 0], {
      title: 'Corner',
      advanced: true,
      description: 'The position of the top left corner.',
    }),
    across: vector([1, 0, 0], {
      title: 'Across',
      isEdge: true,
      unit: 'm',
      advanced: true,
      description: 'The vector from the top left corner to the top right.',
    }),
    down: vector([0, 0, -1], {
      title: 'Down',
      isEdge: true,
      unit: 'm',
      advanced: true,
      description: 'The vector from the top left corner to the bottom left.',
    }),
    velocity: vector([0, 0, 0], {
      title: 'Velocity',
      unit: 'm/s',
      advanced: true,
      description: 'The initial velocity of every particle.',
    }),
    radius: particleRadius,
    ...material,
  })
  .superRefine((cloth, context) => requirePinsWithin(cloth.pinned, cloth.columns * cloth.rows, context))
  .meta({ title: 'Cloth', description: 'A grid of particles that starts flat, with every link at rest.' });

export type Cloth = z.output<typeof schema>;

function line(first: number, stride: number, length: number): number[] {
  return Array.from({ length }, (_, step) => first + stride * step);
}

function clothPins({ columns, rows, pinned: listed, pinnedAt }: Cloth): number[] {
  const lastRow = columns * (rows - 1);
  const indices: Record<(typeof PLACES)[number], number[]> = {
    top: line(0, 1, columns),
    bottom: line(lastRow, 1, columns),
    left: line(0, columns, rows),
    right: line(columns - 1, columns, rows),
    'top-left': [0],
    'top-right': [columns - 1],
    'bottom-left': [lastRow],
    'bottom-right': [lastRow + columns - 1],
  };
  return [...listed, ...[...new Set(pinnedAt)].flatMap((place) => indices[place])];
}

function croppedCloth(whole: Cloth, maxSize: number): Cloth {
  if (whole.columns * whole.rows <= maxSize) return whole;
  const side = Math.max(2, Math.floor(Math.sqrt(maxSize)));
  const [columns, rows] = [Math.min(whole.columns, side), Math.min(whole.rows, side)];
  return {
    ...whole,
    columns,
    rows,
    across: whole.across.map((value) => (value * (columns - 1)) / (whole.columns - 1)) as Vector,
    down: whole.down.map((value) => (value * (rows - 1)) / (whole.rows - 1)) as Vector,
    pinned: whole.pinned
      .filter((pin) => pin % whole.columns < columns && pin < rows * whole.columns)
      .map((pin) => Math.floor(pin / whole.columns) * columns + (pin % whole.columns)),
  };
}

export const cloth = defineBody({
  schema,
  size: ({ columns, rows }) => columns * rows,
  structure: (body) => [body.columns, body.pinned, body.pinnedAt, body.corner, body.across, body.down],
  uniforms: ({ corner, columns, rows, across, down, velocity }) => ({
    corner,
    columns,
    across: across.map((value) => value / (columns - 1)),
    down: down.map((value) => value / (rows - 1)),
    velocity,
  }),
  pins: clothPins,
  startOf({ corner, columns, rows, across, down }, index) {
    const [right, below] = [(index % columns) / (columns - 1), Math.floor(index / columns) / (rows - 1)];
    return corner.map((value, axis) => value + right * across[axis]! + below * down[axis]!) as Vector;
  },
  topology(body) {
    const { columns, rows, airDrag, across, down } = body;
    return gridTopology({ columns, rows, airDrag }, body, (right, below) =>
      Math.hypot(
        ...across.map((value, axis) => (value * right) / (columns - 1) + (down[axis]! * below) / (rows - 1)),
      ),
    );
  },
  cropped: croppedCloth,
});
