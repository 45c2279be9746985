// The table of per-particle columns. Snapshots, checkpoints, the state hash, the library and every file take their
// columns from it, and each backend supplies the values by the column's name.
import { collides, isCoupled, MAX_NEIGHBOURS } from '../scene/collisions.ts';
import { isEmitter, isLinked, isRestrained, topologyOf, type Body } from '../scene/bodies/index.ts';
import { canBreak } from '../scene/constraints/topology.ts';
import { eventNamesOf, eventsOf } from '../scene/fates.ts';
import { hasRecord, type Scene } from '../scene/schema.ts';
import { FATES } from './fates.ts';

/** Real numbers, in the backend's own precision. */
export type Reals = Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

interface Arrays {
  real: Reals;
  uint8: Uint8Array<ArrayBuffer>;
  uint32: Uint32Array<ArrayBuffer>;
  int32: Int32Array<ArrayBuffer>;
}

/**
 * What a column is part of: a `snapshot`, and with that perhaps the state `hash`, the `library`'s `read()` and the
 * `outcome` of a map's flight; or a `checkpoint`.
 */
export type ColumnUse = 'snapshot' | 'hash' | 'library' | 'outcome' | 'checkpoint';

export interface ColumnDefinition {
  type: keyof Arrays;
  /** The numbers per particle, which are packed together; 1 if left out. */
  width?: number;
  uses: readonly ColumnUse[];
  /** Makes the column optional. Where it is false, no memory, kernel code or file space is spent on the column. */
  presentIn?: (body: Body, scene: Scene) => boolean;
  /**
   * For an optional column of reals that changes at every step: the name of the files that update it, in
   * shaders/accumulators/ and src/cpu/accumulators/. Its storage, reading and saving then need no further code.
   */
  accumulator?: string;
  /** When a snapshot has NaN for it: while the fate is `flying`, once it is `invalid`, or once that has stopped the particle. */
  missingWhen?: 'flying' | 'invalid' | 'diverged';
  /** Set if a shader may write NO_VALUE, which the host turns into NaN. */
  mayLackValue?: boolean;
  /** How tables write it: under which name and component names, and where: columns go in rising `order`. */
  file?: {
    name: string;
    components?: readonly string[];
    /** The values are indices into these. */
    labels?(scene: Scene): readonly string[];
    order: number;
    /** Leaves it out of a state, though not of trajectories, in a scene where it says nothing. */
    onlyIn?(scene: Scene): boolean;
  };
}

/** It stands for NaN in a shader. */
export const NO_VALUE = 2 ** 127;

const PUBLIC = ['snapshot', 'hash', 'library'] as const;
const SAVED = ['checkpoint'] as const;
const rolls = (body: Body): boolean => body.rolls;
const isExtended = (_: Body, scene: Scene): boolean => scene.precision === 'extended';
const hasEnergy = (_: Body, scene: Scene): boolean => hasRecord(scene, 'energy');
const hasLyapunov = (body: Body, scene: Scene): boolean =>
  hasRecord(scene, 'lyapunov') && !isCoupled(body, scene);

/**
 * The hash and checkpoint format 1 depend on this order, and on which columns a stored scene has. So a new column goes
 * last, and is optional. The columns from `fate` to `turnOffset` describe a particle's first life, up to its fate.
 */
const COLUMNS = {
  /** In m. */
  position: {
    type: 'real',
    width: 3,
    uses: [...PUBLIC, ...SAVED],
    missingWhen: 'diverged',
    file: { name: 'position', components: ['x', 'y', 'z'], order: 1 },
  },
  /** In m/s, at the same instant as the position. */
  velocity: {
    type: 'real',
    width: 3,
    uses: PUBLIC,
    missingWhen: 'diverged',
    file: { name: 'velocity', components: ['vx', 'vy', 'vz'], order: 2 },
  },
  /** The last step's move in m, which Verlet keeps in place of a velocity. It is zero once the particle has stopped. */
  displacement: { type: 'real', width: 3, uses: ['snapshot', 'hash'] },
  /** The displacement, or once the particle has stopped its final velocity in m/s. */
  motion: { type: 'real', width: 3, uses: SAVED },
  /** How often the particle has respawned. Where it can, only this shows that a row's position is not that of its fate. */
  life: {
    type: 'uint32',
    uses: PUBLIC,
    file: {
      name: 'life',
      order: 9,
      onlyIn: ({ fates, bodies }) => fates?.after === 'respawn' || bodies.some(isEmitter),
    },
  },
  /** 1 if the particle takes no more steps. */
  stopped: { type: 'uint8', uses: ['snapshot', 'hash'] },
  /** 1 if the particle has the energy to escape, which the picture colours by. */
  unbound: { type: 'uint8', uses: ['snapshot'] },
  /** 1 if the particle has that flag of accuracy/limits.ts. A checkpoint has them in `flags`. */
  stepTooLong: { type: 'uint8', uses: ['snapshot'] },
  roundingLoss: { type: 'uint8', uses: ['snapshot'] },
  /** An index into FATES. */
  fate: {
    type: 'uint8',
    uses: [...PUBLIC, 'outcome'],
    file: { name: 'fate', labels: () => FATES, order: 3 },
  },
  /** The time of the fate, in s. */
  fateTime: {
    type: 'real',
    uses: [...PUBLIC, ...SAVED, 'outcome'],
    missingWhen: 'flying',
    file: { name: 'fate_time', order: 4 },
  },
  /** The greatest distance from the origin, in m. */
  maxDistance: {
    type: 'real',
    uses: [...PUBLIC, 'outcome'],
    missingWhen: 'invalid',
    file: { name: 'max_distance', order: 6 },
  },
  /** Its square in m², which is what the GPU keeps. */
  maxDistanceSquared: { type: 'real', uses: SAVED },
  /** The signed azimuth swept about the Z axis, over 2π. */
  turns: {
    type: 'real',
    uses: [...PUBLIC, 'outcome'],
    missingWhen: 'invalid',
    file: { name: 'turns', order: 7 },
  },
  /** The turns are this plus `windings`, and with `FLAGS.addsAzimuth` also the azimuth of the position. */
  turnOffset: { type: 'real', uses: SAVED },
  /** Where the particle's tether is tied, in m. */
  anchor: { type: 'real', width: 3, uses: SAVED, presentIn: isRestrained },
  /** Where a held, linked particle is heading, in m. */
  goal: { type: 'real', width: 3, uses: SAVED, presentIn: isLinked },
  /** A rolling ball's quaternion. */
  orientation: {
    type: 'real',
    width: 4,
    uses: [...PUBLIC, ...SAVED],
    presentIn: rolls,
    accumulator: 'rolling',
    missingWhen: 'diverged',
    file: { name: 'orientation', components: ['qx', 'qy', 'qz', 'qw'], order: 5 },
  },
  /** A rolling ball's angular velocity, in rad/s. */
  spin: { type: 'real', width: 3, uses: SAVED, presentIn: rolls, accumulator: 'rolling' },
  /** The bits of FLAGS in saved-state.ts. */
  flags: { type: 'int32', uses: SAVED },
  /** The whole part of the turns. */
  windings: { type: 'int32', uses: SAVED },
  /** The particle's life or, once a fate has stopped it, the step count at that time. */
  counter: { type: 'uint32', uses: SAVED },
  /** The step count at which a held particle reaches its goal; 0 without a goal. */
  arrival: { type: 'uint32', uses: SAVED, presentIn: isLinked },
  /** What rounding has left out of `position` and `motion`, in m. It is 0 from the CPU. */
  positionLow: { type: 'real', width: 3, uses: SAVED, presentIn: isExtended },
  displacementLow: { type: 'real', width: 3, uses: SAVED, presentIn: isExtended },
  /** The event that ended the first life, counted from 1, or 0. */
  event: {
    type: 'uint32',
    uses: [...PUBLIC, ...SAVED, 'outcome'],
    presentIn: (_, scene) => eventsOf(scene).length > 0,
    file: { name: 'event', labels: (scene) => ['', ...eventNamesOf(scene)], order: 12 },
  },
  /** The energy per unit mass, and its change since the present life began, in m²/s². */
  energy: {
    type: 'real',
    uses: PUBLIC,
    presentIn: hasEnergy,
    missingWhen: 'diverged',
    file: { name: 'energy', order: 13 },
  },
  energyError: {
    type: 'real',
    uses: PUBLIC,
    presentIn: hasEnergy,
    missingWhen: 'diverged',
    file: { name: 'energy_error', order: 14 },
  },
  startEnergy: { type: 'real', uses: SAVED, presentIn: hasEnergy, accumulator: 'energy' },
  /** The largest finite-time Lyapunov exponent of the present life, in 1/s. */
  lyapunov: {
    type: 'real',
    uses: [...PUBLIC, 'outcome'],
    presentIn: hasLyapunov,
    missingWhen: 'diverged',
    mayLackValue: true,
    file: { name: 'lyapunov', order: 15 },
  },
  /** shaders/accumulators/tangent.wgsl describes these two. */
  tangent: { type: 'real', width: 36, uses: SAVED, presentIn: hasLyapunov, accumulator: 'tangent' },
  tangentScale: { type: 'real', width: 4, uses: SAVED, presentIn: hasLyapunov, accumulator: 'tangent' },
  /** What other particles will add to the acceleration in the coming step, in m/s². */
  contactAcceleration: { type: 'real', width: 3, uses: SAVED, presentIn: collides, accumulator: 'contacts' },
  /** The particles that it has a loaded contact with, in rising order, counted from 1 among those that collide; then 0. */
  contactPartners: { type: 'uint32', width: MAX_NEIGHBOURS, uses: SAVED, presentIn: collides },
  /** Each load: the acceleration that it gives the pair's first particle against the second, over the sum of their radii, in 1/s². */
  contactLoads: { type: 'real', width: 3 * MAX_NEIGHBOURS, uses: SAVED, presentIn: collides },
  /** A bit for each broken link that this particle keeps, as in src/scene/constraints/breakage.ts. */
  brokenLinks: {
    type: 'uint32',
    uses: ['snapshot', 'hash', ...SAVED],
    presentIn: (body) => canBreak(topologyOf(body)),
  },
  /** 1 for an emitter's particle that awaits its birth. A state leaves out its row, and a checkpoint has it in `flags`. */
  absent: {
    type: 'uint8',
    uses: PUBLIC,
    presentIn: isEmitter,
    file: { name: 'absent', order: 16, onlyIn: () => false },
  },
} as const satisfies Record<string, ColumnDefinition>;

type Table = typeof COLUMNS;

export type ColumnName<Use extends ColumnUse = ColumnUse> = {
  [Name in keyof Table]: Extract<Table[Name]['uses'][number], Use> extends never ? never : Name;
}[keyof Table];

type OptionalName = {
  [Name in keyof Table]: Table[Name] extends { presentIn: unknown } ? Name : never;
}[keyof Table];

/** An array for each column of a use, by name. */
export type Columns<Use extends ColumnUse> = {
  [Name in Exclude<ColumnName<Use>, OptionalName>]: Arrays[Table[Name]['type']];
} & { [Name in Extract<ColumnName<Use>, OptionalName>]?: Arrays[Table[Name]['type']] };

export type AccumulatedName = {
  [Name in keyof Table]: Table[Name] extends { accumulator: string } ? Name : never;
}[keyof Table];

export interface Column<Use extends ColumnUse = ColumnUse> extends ColumnDefinition {
  name: ColumnName<Use>;
  width: number;
}

const ALL_COLUMNS = Object.entries<ColumnDefinition>(COLUMNS).map(
  ([name, column]) => ({ width: 1, ...column, name }) as Column,
);

/** The columns of a use, optional ones too, in the table's order. */
export function columnsFor<Use extends ColumnUse>(use: Use): Column<Use>[] {
  return ALL_COLUMNS.filter(({ uses }) => uses.includes(use)) as ColumnDefinition[] as Column<Use>[];
}

/** The optional columns that a body has. */
export function optionalColumnsOf(body: Body, scene: Scene): Column[] {
  return ALL_COLUMNS.filter((column) => column.presentIn?.(body, scene));
}

/** Those of a body's columns that an accumulator updates. */
export function accumulatedColumnsOf(body: Body, scene: Scene): Column[] {
  return optionalColumnsOf(body, scene).filter(({ accumulator }) => accumulator);
}

export function accumulatorsOf(columns: readonly Column[]): string[] {
  return [...new Set(columns.flatMap(({ accumulator }) => accumulator ?? []))];
}

export function hasColumn(body: Body, scene: Scene, column: ColumnDefinition): boolean {
  return column.presentIn?.(body, scene) ?? true;
}

/** The bits of a real number. */
export type Precision = 32 | 64;

export function arrayTypeOf(
  { type }: ColumnDefinition,
  precision: Precision,
): {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Arrays[keyof Arrays];
  new (bytes: ArrayBuffer, offset: number, length: number): Arrays[keyof Arrays];
} {
  return {
    real: precision === 32 ? Float32Array : Float64Array,
    uint8: Uint8Array,
    uint32: Uint32Array,
    int32: Int32Array,
  }[type];
}

/** New arrays for `count` particles. An optional column of reals starts as NaN, for the bodies that lack it. */
export function allocateColumns<Use extends ColumnUse>(
  columns: readonly Column<Use>[],
  count: number,
  precision: Precision,
): Columns<Use> {
  const arrays = columns.map((column) => {
    const values = new (arrayTypeOf(column, precision))(column.width * count);
    return [column.name, column.presentIn ? values.fill(NaN) : values];
  });
  return Object.fromEntries(arrays) as Columns<Use>;
}

/** Those of a use's columns that `source` has, without copying them. */
export function pickColumns<Use extends ColumnUse>(source: Columns<Use>, use: Use): Columns<Use> {
  const names = new Set<string>(columnsFor(use).map(({ name }) => name));
  return Object.fromEntries(Object.entries(source).filter(([name]) => names.has(name))) as Columns<Use>;
}
