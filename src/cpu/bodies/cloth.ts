import type { Cloth } from '../../scene/bodies/cloth.ts';
import { Vec3 } from '../common/vector.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

export function initialState(
  { corner, across, down, columns, rows, velocity }: Cloth,
  { key: { index } }: SpawnContext,
): InitialState {
  return {
    position: new Vec3(...corner)
      .add(new Vec3(...across), (index % columns) / (columns - 1))
      .add(new Vec3(...down), Math.floor(index / columns) / (rows - 1)),
    velocity: new Vec3(...velocity),
  };
}
