import type { Points } from '../../scene/bodies/points.ts';
import { Vec3 } from '../common/vector.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

export function initialState(
  { positions, velocities }: Points,
  { key: { index } }: SpawnContext,
): InitialState {
  return { position: new Vec3(...positions[index]!), velocity: new Vec3(...(velocities?.[index] ?? [])) };
}
