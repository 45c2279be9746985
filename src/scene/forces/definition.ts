import type * as z from 'zod';
import type { Vector } from '../fields.ts';
import type { UniformValues } from '../uniform-values.ts';

/** What a force may need to know beyond its own parameters. */
export interface ForceContext {
  /** The time step, in s. */
  dt: number;
  /** The time at which dt last changed, in s. A shader's `time` counts from then. */
  epochTime: number;
  /** The gravitational parameter of the mass that the frame stays with, in m³/s²; 0 if there is none. */
  centralGm: number;
}

/** A luminous disc that the picture draws for a force, such as the Sun. */
export interface Light {
  position: Vector;
  /** The disc's radius in m, or 0 for a point. */
  radius: number;
  /** True for the key light, which shades the solids. */
  isKey: boolean;
}

/** A source of an inverse-square pull, whose close passes limit the step. */
export interface PointMass {
  /** The gravitational parameter, in m³/s². */
  gm: number;
  /** The least range at which it acts, in m. */
  minRange: number;
  /** The path of the scene field that sets `minRange`, if the mass can be softened. */
  softeningPath?: string;
}

/**
 * One force. Its arithmetic is written twice: in `shaders/forces/NAME.wgsl`, and from the equations in
 * `src/cpu/forces/NAME.ts`. If its schema is a list, the shader gets the length as the constant `NAME_ENTRIES`.
 */
export interface ForceDefinition<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** The members of the shader's `Parameters` struct. */
  uniforms(parameters: z.output<Schema>, context: ForceContext): UniformValues;
  /** The source of the force's shader module, if it is made at run time and has no file. */
  wgsl?(parameters: z.output<Schema>): string;
  /**
   * Set if the force depends on a particle's velocity or mass. It then implements `response` (WGSL) and `respond`
   * (CPU) in place of `sample` and `addTo`, and is evaluated after the forces that depend on position alone.
   */
  dependsOnVelocity?: boolean;
  /** Set if such a force implements `sample` and `addTo` too. Its `response` then takes the position after its parameters. */
  dependsOnPosition?: boolean;
  /** Those of these members that differ with the parameters. They may change only where `wgsl` does. */
  traitsOf?(
    parameters: z.output<Schema>,
  ): Pick<ForceDefinition, 'cost' | 'dependsOnTime' | 'dependsOnVelocity' | 'jumps'>;
  /** What the force, or each entry of it, adds to a step, in steps through the Möbius field. It limits the size of a submission. */
  cost?: number;
  /** Set if the shader reads `time`. */
  dependsOnTime?: boolean;
  /**
   * Set if the force has a discontinuity, or changes in a way that its sample's rates do not show. It then implements
   * `stepLimit` on both backends, for adaptive flights.
   */
  limitsStep?: boolean;
  /** Set if the force jumps on surfaces in space. The Lyapunov exponent then needs its `crossing` (WGSL) and `switches` (CPU). */
  jumps?: boolean;
  /**
   * Set if particles can land and roll on a surface that belongs to the force. Its shader then sets the surface's
   * zone bits and implements `landing`, and its CPU twin fills in `ForceSample.surface`. A scene may have one such force.
   */
  hasSurface?: boolean;
  /** True if the potential grows without bound, so that nothing can escape. */
  confines?(parameters: z.output<Schema>): boolean;
  /** The force's part of `ForceContext.centralGm`. */
  centralGm?(parameters: z.output<Schema>): number;
  /** A fluid's own velocity, in m/s, which cloth feels too. Its force also fills in the makeup of the sample's drag rate. */
  wind?(parameters: z.output<Schema>): Vector;
  /** The force's stiffest spring, which limits dt: its acceleration per metre in 1/s², and its name for a warning. */
  stiffestSpring?(parameters: z.output<Schema>): { rate: number; name: string };
  pointMasses?(parameters: z.output<Schema>): PointMass[];
  lights?(parameters: z.output<Schema>, context: ForceContext, time: number): Light[];
}

export function defineForce<Schema extends z.ZodType>(
  definition: ForceDefinition<Schema>,
): ForceDefinition<Schema> {
  return definition;
}
