import type { Cloth } from '../../scene/bodies/cloth.ts';
import type { Rope } from '../../scene/bodies/rope.ts';
import type { Ropes } from '../../scene/bodies/ropes.ts';
import type { ForceField } from '../common/field.ts';
import { uniforms, type RandomKey } from '../common/random.ts';
import { Vec3 } from '../common/vector.ts';
import { cloudStart } from './cloud.ts';
import type { InitialState } from './initial-state.ts';

export function ropeStart(
  { from, to, particles, velocity, endVelocity }: Rope,
  { index }: RandomKey,
): InitialState {
  const share = index / (particles - 1);
  return {
    position: new Vec3(...from).add(new Vec3(...to).add(new Vec3(...from), -1), share),
    velocity: new Vec3(...velocity).add(new Vec3(...endVelocity), share === 1 ? 1 : 0),
  };
}

export function clothStart(
  { corner, across, down, columns, rows, velocity }: Cloth,
  { index }: RandomKey,
): InitialState {
  return {
    position: new Vec3(...corner)
      .add(new Vec3(...across), (index % columns) / (columns - 1))
      .add(new Vec3(...down), Math.floor(index / columns) / (rows - 1)),
    velocity: new Vec3(...velocity),
  };
}

export function ropesStart(
  ropes: Ropes,
  forces: ForceField,
  { seed, bodyIndex, index, life }: RandomKey,
): InitialState {
  const { particlesPerRope, length, lay } = ropes;
  const key = { seed, bodyIndex, index: Math.floor(index / particlesPerRope), life };
  const { position, velocity } = cloudStart(ropes, forces, key);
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
