import { directionOf, type Gun } from '../../scene/bodies/gun.ts';
import { uniforms } from '../common/random.ts';
import { DEGREE, Vec3 } from '../common/vector.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

/** Each deviation is the sum of two draws, so it has a triangular distribution. */
export function initialState(gun: Gun, { key }: SpawnContext): InitialState {
  const { azimuthDeg, elevationDeg } = gun;
  const [draws, more] = [uniforms(key, 0), uniforms(key, 1)];
  const spread = Math.tan(gun.spreadDeg * DEGREE);
  const direction = new Vec3(...directionOf(gun))
    .add(
      new Vec3(...directionOf({ azimuthDeg: azimuthDeg + 90, elevationDeg: 0 })),
      spread * (draws[0] + draws[1] - 1),
    )
    .add(
      new Vec3(...directionOf({ azimuthDeg, elevationDeg: elevationDeg + 90 })),
      spread * (draws[2] + draws[3] - 1),
    );
  const speed = gun.speed + gun.speedSpread * (more[0] + more[1] - 1);
  return { position: new Vec3(...gun.position), velocity: direction.scale(speed / direction.length()) };
}
