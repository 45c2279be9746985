import type { Scene } from '../../scene/schema.ts';
import type { ForceField } from '../common/field.ts';
import type { RandomKey } from '../common/random.ts';
import { Vec3 } from '../common/vector.ts';
import { cloudStart } from './cloud.ts';
import { gunStart } from './gun.ts';
import { clothStart, ropesStart, ropeStart } from './linked.ts';
import { edgeLaunchStart, surfaceJumpStart } from './on-strip.ts';
import type { InitialState } from './initial-state.ts';

export function initialStateOf(scene: Scene, forces: ForceField, key: RandomKey): InitialState {
  const body = scene.bodies[key.bodyIndex]!;
  switch (body.type) {
    case 'points':
      return {
        position: new Vec3(...body.positions[key.index]!),
        velocity: new Vec3(...(body.velocities?.[key.index] ?? [])),
      };
    case 'edge-launch':
      return edgeLaunchStart(body, scene.forces.mobius!, key);
    case 'surface-jump':
      return surfaceJumpStart(body, scene.forces.mobius!, key);
    case 'cloud':
      return cloudStart(body, forces, key);
    case 'gun':
      return gunStart(body, key);
    case 'rope':
      return ropeStart(body, key);
    case 'ropes':
      return ropesStart(body, forces, key);
    case 'cloth':
      return clothStart(body, key);
  }
}
