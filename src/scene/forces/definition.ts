import type * as z from 'zod';
import type { Vector } from '../fields.ts';

/** The values of a WGSL struct, by member name. */
export type UniformValues = {
  [member: string]: number | readonly number[] | UniformValues | readonly UniformValues[];
};

/** What a force may need to know beyond its own numbers. */
export interface ForceContext {
  /** s */
  dt: number;
  /** When dt last changed, in s. A shader's `steps` count from then. */
  epochTime: number;
  /** m³/s²; 0 without a strip that pulls by Newton's law. */
  stripGm: number;
}

/** Something that the picture shows of a force. */
export interface Light {
  position: Vector;
  /** m; 0 for a point. */
  radius: number;
  /** It lights the solids. */
  isKey: boolean;
}

/**
 * One force. A list of them has its length as the shader constant `NAME_ENTRIES`.
 * Its arithmetic is in `shaders/forces/NAME.wgsl` and, again, in `src/cpu/forces/NAME.ts`.
 */
export interface ForceDefinition<Schema extends z.ZodType> {
  schema: Schema;
  /** The members of the shader's `Parameters` struct. */
  uniforms(parameters: z.output<Schema>, setting: ForceContext): UniformValues;
  /** True if the force keeps growing or pulling at any distance, so that nothing can escape. */
  confines(parameters: z.output<Schema>): boolean;
  /**
   * Set if the force depends on a particle's velocity or mass. It then has `response` and `respond` in place of
   * `field` and `addTo`, and is added after the others.
   */
  respondsToMotion?: boolean;
  /** Set if the shader reads `steps`. */
  dependsOnTime?: boolean;
  lights?(parameters: z.output<Schema>, setting: ForceContext, time: number): Light[];
}

export function defineForce<Schema extends z.ZodType>(
  definition: ForceDefinition<Schema>,
): ForceDefinition<Schema> {
  return definition;
}
