import type { Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { RandomKey } from '../common/random.ts';
import type { ForceField } from '../forces/index.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

const modules = import.meta.glob<{ initialState?: (body: Body, context: SpawnContext) => InitialState }>(
  './*.ts',
  { eager: true },
);

/** The start of one life of one particle, from the file that is named after its body's type. */
export function initialStateOf(scene: Scene, forces: ForceField, key: RandomKey): InitialState {
  const body = scene.bodies[key.bodyIndex]!;
  return modules[`./${body.type}.ts`]!.initialState!(body, { key, scene, forces });
}
