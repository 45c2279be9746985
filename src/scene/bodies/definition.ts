import type * as z from 'zod';
import type { Topology } from '../constraints/topology.ts';
import type { Vector } from '../fields.ts';
import type { Forces } from '../forces/index.ts';
import type { UniformValues } from '../uniform-values.ts';
import type { Emission, Timing } from './emission.ts';
import type { Exit } from './exits.ts';

/** Where a body that can be aimed fires from. */
export interface Muzzle {
  position: Vector;
  /** A unit vector. */
  direction: Vector;
  /** The muzzle speed, in m/s. */
  speed: number;
}

/**
 * One type of body, which is a set of particles with a rule for their initial state. That rule is written twice: in
 * `shaders/bodies/TYPE.wgsl` (with `_` for `-`) and in `src/cpu/bodies/TYPE.ts`.
 */
export interface BodyDefinition<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** The number of particles. */
  size(body: z.output<Schema>): number;
  /** For a generated body that has no `count`: the body with this many particles. */
  resized?(body: z.output<Schema>, size: number): z.output<Schema>;
  /** For a body whose particles come and go. Its shader's `Parameters` must have their `schedule`. */
  emission?(body: z.output<Schema>): Emission;
  /** The fields beside the size that fix the particles and their links, and so cannot change in a running simulation. */
  structure?(body: z.output<Schema>): unknown[];
  /** The members of the shader's `Parameters` struct. Only a map, which has no emitter, leaves out `timing`. */
  uniforms(body: z.output<Schema>, timing?: Timing): UniformValues;
  /** The source of the body's shader module, if it is made at run time and has no file. */
  wgsl?(body: z.output<Schema>): string;
  /** Set if a start may be undefined. It is drawn up to this many times, and the particle is then `invalid`. */
  maxAttempts?: number;
  /** The indices of the pinned particles, for a body that can have pins. */
  pins?(body: z.output<Schema>): readonly number[];
  /** Where a particle starts, in m, for a body with the field `motion`. */
  startOf?(body: z.output<Schema>, index: number): Vector;
  topology?(body: z.output<Schema>): Topology | undefined;
  exit?(body: z.output<Schema>, index: number): Exit;
  /** For a body that can be aimed through its `azimuthDeg` and `elevationDeg`. */
  muzzle?(body: z.output<Schema>): Muzzle;
  /** The force without which the body cannot start, and the reason, worded to follow "which". */
  requires?: { force: string; because: string };
  warnings?(body: z.output<Schema>, forces: Forces): string[];
  /** Fields that would vary starts which otherwise may differ only by a symmetry of the field. */
  missingSpread?(body: z.output<Schema>): Record<string, number>;
  /** A part of the body with at most `maxSize` particles and the same spacing, for a body that has no `count`. */
  cropped?(body: z.output<Schema>, maxSize: number): z.output<Schema>;
  /**
   * The fields that make a lone particle's start the same for every pixel of a map, where it would be random.
   * `variedKeys` are the parts of the paths on the map's axes.
   */
  fixedLaunch?(body: z.output<Schema>, variedKeys: readonly unknown[]): Partial<z.output<Schema>>;
}

export function defineBody<Schema extends z.ZodType>(
  definition: BodyDefinition<Schema>,
): BodyDefinition<Schema> {
  return definition;
}
