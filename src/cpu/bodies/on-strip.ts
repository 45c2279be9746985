import { exitOf, type EdgeLaunch } from '../../scene/bodies/edge-launch.ts';
import { TAKE_OFF_CLEARANCE, type SurfaceJump } from '../../scene/bodies/surface-jump.ts';
import type { Mobius } from '../../scene/forces/mobius.ts';
import { uniforms, type RandomKey } from '../common/random.ts';
import { StripFrame } from '../forces/strip.ts';
import { DEGREE, Vec3 } from '../common/vector.ts';
import type { InitialState } from './initial-state.ts';

interface TakeOff {
  azimuth: number;
  /** m from the centre circle */
  across: number;
  face: number;
  height: number;
  /** From w toward t */
  heading: number;
  groundSpeed: number;
  jumpSpeed: number;
}

function takeOff(
  { radius }: Mobius,
  { azimuth, across, face, height, heading, groundSpeed, jumpSpeed }: TakeOff,
): InitialState {
  const frame = new StripFrame().setAzimuth(azimuth);
  return {
    position: new Vec3()
      .add(frame.outward, radius)
      .add(frame.across, across)
      .add(frame.normal, face * height),
    velocity: new Vec3()
      .add(frame.across, groundSpeed * Math.cos(heading))
      .add(frame.along(), groundSpeed * Math.sin(heading))
      .add(frame.normal, face * jumpSpeed),
  };
}

export function edgeLaunchStart(body: EdgeLaunch, mobius: Mobius, key: RandomKey): InitialState {
  const [place, face, heading] = uniforms(key, 0);
  const exit = exitOf(body, key.index);
  return takeOff(mobius, {
    azimuth: (body.azimuthDeg ?? 720 * place) * DEGREE,
    across: mobius.halfWidth,
    face: { either: face < 0.5 ? 1 : -1, plus: 1, minus: -1 }[body.face],
    height: mobius.contactHeight,
    heading: (body.headingDeg ?? 180 * (heading - 0.5)) * DEGREE,
    groundSpeed: { walk: body.walkSpeed, run: body.runSpeed, jump: 0, 'running-jump': body.runSpeed }[exit],
    jumpSpeed: exit === 'jump' || exit === 'running-jump' ? body.jumpSpeed : 0,
  });
}

export function surfaceJumpStart(body: SurfaceJump, mobius: Mobius, key: RandomKey): InitialState {
  const [place, across, heading] = uniforms(key, 0);
  return takeOff(mobius, {
    // The second lap is the other face.
    azimuth: (body.azimuthDeg ?? 720 * place) * DEGREE,
    across: mobius.halfWidth * (2 * across - 1),
    face: 1,
    height: mobius.contactHeight + TAKE_OFF_CLEARANCE,
    heading: (body.headingDeg ?? 360 * heading) * DEGREE,
    groundSpeed: body.groundSpeed,
    jumpSpeed: body.jumpSpeed,
  });
}
