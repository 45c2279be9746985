import type { Rope } from '../../scene/bodies/rope.ts';
import { Vec3 } from '../common/vector.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

export function initialState(
  { from, to, particles, velocity, endVelocity }: Rope,
  { key: { index } }: SpawnContext,
): InitialState {
  const fraction = index / (particles - 1);
  return {
    position: new Vec3(...from).add(new Vec3(...to).add(new Vec3(...from), -1), fraction),
    velocity: new Vec3(...velocity).add(new Vec3(...endVelocity), fraction === 1 ? 1 : 0),
  };
}
