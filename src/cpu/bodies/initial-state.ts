import type { Scene } from '../../scene/schema.ts';
import type { RandomKey } from '../common/random.ts';
import type { Vec3 } from '../common/vector.ts';
import type { ForceField } from '../forces/index.ts';

export interface InitialState {
  position: Vec3;
  velocity: Vec3;
}

/** What a body's `initialState` may depend on, beside the body. */
export interface SpawnContext {
  key: RandomKey;
  scene: Scene;
  forces: ForceField;
}
