import type * as z from 'zod';

/** The values of a WGSL struct, by member name. */
export type UniformValues = {
  [member: string]: number | readonly number[] | UniformValues | readonly UniformValues[];
};

/** One force. Its arithmetic is in `shaders/forces/NAME.wgsl` and, again, in `src/cpu/forces/NAME.ts`. */
export interface ForceDefinition<Schema extends z.ZodType> {
  schema: Schema;
  /** The members of the shader's `Parameters` struct. */
  uniforms(parameters: z.output<Schema>): UniformValues;
  /** True if the force keeps growing or pulling at any distance, so that nothing can escape. */
  confines(parameters: z.output<Schema>): boolean;
  /**
   * Set if the force depends on a particle's velocity or mass. It then has `response` and `respond` in place of
   * `field` and `addTo`, and is added after the others.
   */
  respondsToMotion?: boolean;
}

export function defineForce<Schema extends z.ZodType>(
  definition: ForceDefinition<Schema>,
): ForceDefinition<Schema> {
  return definition;
}
