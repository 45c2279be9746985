import type { UniformValues } from '../uniform-values.ts';
import type { ForceContext } from './definition.ts';

/** `Rotation` in shaders/common/rotation.wgsl, for an angular speed in rad/s. */
export function rotationUniforms(
  angularSpeed: number,
  { dt, epochTime }: Pick<ForceContext, 'dt' | 'epochTime'>,
): UniformValues {
  const stepTurns = (angularSpeed * dt) / (2 * Math.PI);
  const scaled = (stepTurns - Math.floor(stepTurns)) * 2 ** 32;
  return {
    turnPerStep: [Math.floor(scaled / 2 ** 16), Math.floor(scaled % 2 ** 16), scaled % 1],
    stepTurns,
    firstTurn: ((angularSpeed * epochTime) / (2 * Math.PI)) % 1,
  };
}
