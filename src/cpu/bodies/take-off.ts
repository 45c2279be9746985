import type { Mobius } from '../../scene/forces/mobius.ts';
import { Vec3 } from '../common/vector.ts';
import { StripFrame } from '../forces/strip.ts';
import type { InitialState } from './initial-state.ts';

/** A start near the strip, in the strip's own frame. */
interface TakeOff {
  azimuth: number;
  /** The distance across the strip from its centre circle, in m. */
  across: number;
  face: number;
  height: number;
  /** The direction of the ground speed in rad, from across the strip toward along it. */
  heading: number;
  groundSpeed: number;
  jumpSpeed: number;
}

export function takeOff(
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
