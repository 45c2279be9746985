import type { Ropes } from '../../scene/bodies/ropes.ts';
import { uniforms } from '../common/random.ts';
import { Vec3 } from '../common/vector.ts';
import { initialState as cloudState } from './cloud.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

/** A rope's middle starts as a cloud's particle would, and the rope lies straight through it. */
export function initialState(ropes: Ropes, context: SpawnContext): InitialState {
  const { seed, bodyIndex, index, life } = context.key;
  const { particlesPerRope, length, lay } = ropes;
  const key = { seed, bodyIndex, index: Math.floor(index / particlesPerRope), life };
  const { position, velocity } = cloudState(ropes, { ...context, key });
  const [around, height] = uniforms(key, 2);
  const latitude = Math.asin(2 * height - 1);
  const direction = new Vec3(Math.cos(2 * Math.PI * around), Math.sin(2 * Math.PI * around), 0)
    .scale(Math.cos(latitude))
    .add(new Vec3(0, 0, 1), Math.sin(latitude));
  const guide = lay === 'along' ? velocity : position;
  if (lay !== 'random' && guide.length() > 0) direction.copy(guide).scale(1 / guide.length());
  position.add(direction, length * ((index % particlesPerRope) / (particlesPerRope - 1) - 0.5));
  return { position, velocity };
}
