import type { Mesh } from '../../scene/bodies/mesh.ts';
import { placedVertices } from '../../scene/mesh/geometry.ts';
import { Vec3 } from '../common/vector.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

export function initialState(body: Mesh, { key: { index } }: SpawnContext): InitialState {
  return { position: new Vec3(...placedVertices(body)[index]!), velocity: new Vec3(...body.velocity) };
}
