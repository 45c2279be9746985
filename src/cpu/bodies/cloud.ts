import type { CloudLaunch } from '../../scene/bodies/cloud.ts';
import { uniforms } from '../common/random.ts';
import { DEGREE, Vec3 } from '../common/vector.ts';
import type { ForceField } from '../forces/index.ts';
import type { InitialState, SpawnContext } from './initial-state.ts';

interface MeridianPoint {
  /** The distance from the cloud's axis, in m. */
  fromAxis: number;
  height: number;
  /** The latitude in rad, by which a shell tilts its particles' directions. */
  latitude: number;
  /** The winding of a disc's arms, which is added to the azimuth, in rad. */
  twist: number;
}

function meridianPoint(
  { shape, radius, innerRadius, thickness, armTwistDeg }: CloudLaunch,
  u: number,
  v: number,
): MeridianPoint {
  if (shape === 'disc') {
    // The disc's density falls to nothing at the outer radius.
    const outward = 1 - Math.sqrt(1 - u);
    const fromAxis = innerRadius + outward * (radius - innerRadius);
    return { fromAxis, height: thickness * (v - 0.5), latitude: 0, twist: outward * armTwistDeg * DEGREE };
  }
  if (shape === 'ring') {
    const depth = (thickness / 2) * Math.sqrt(u);
    const angle = 2 * Math.PI * v;
    return {
      fromAxis: radius + depth * Math.cos(angle),
      height: depth * Math.sin(angle),
      latitude: 0,
      twist: 0,
    };
  }
  const distance = radius + thickness * (u - 0.5);
  const latitude = Math.asin(2 * v - 1);
  return {
    fromAxis: distance * Math.cos(latitude),
    height: distance * Math.sin(latitude),
    latitude,
    twist: 0,
  };
}

function tilt(vector: Vec3, angle: number): Vec3 {
  const { x, y, z } = vector;
  return vector.set(x, y * Math.cos(angle) - z * Math.sin(angle), y * Math.sin(angle) + z * Math.cos(angle));
}

function unitSpeed({ speedUnit }: CloudLaunch, forces: ForceField, position: Vec3, offset: Vec3): number {
  if (speedUnit === 'm/s') return 1;
  const { attraction, potential } = forces.sample(position);
  return Math.sqrt(speedUnit === 'escape' ? 2 * Math.abs(potential) : Math.abs(attraction.dot(offset)));
}

export function initialState(cloud: CloudLaunch, { key, forces }: SpawnContext): InitialState {
  const [around, u, v, narrowing] = uniforms(key, 0);
  const [speedDraw, scatterSize, scatterTurn, leadDraw] = uniforms(key, 1);
  const { fromAxis, height, latitude, twist } = meridianPoint(cloud, u, v);
  const { arms, armWidth } = cloud;
  // The product of two draws gives an arm a bright core and soft sides.
  const turns = arms > 0 ? ((key.index % arms) + armWidth * (around - 0.5) * narrowing) / arms : around;
  const azimuth = (cloud.azimuthDeg ?? 360 * turns) * DEGREE + twist;

  const radial = new Vec3(Math.cos(azimuth), Math.sin(azimuth), 0);
  const pole = new Vec3(0, 0, 1);
  const east = new Vec3(-radial.y, radial.x, 0);
  const out = new Vec3().add(radial, Math.cos(latitude)).add(pole, Math.sin(latitude));
  const north = new Vec3().add(radial, -Math.sin(latitude)).add(pole, Math.cos(latitude));

  const scatterDeg = cloud.scatterDeg * scatterSize;
  const heading = (cloud.headingDeg + scatterDeg * Math.cos(2 * Math.PI * scatterTurn)) * DEGREE;
  const climb = (cloud.climbDeg + scatterDeg * Math.sin(2 * Math.PI * scatterTurn)) * DEGREE;
  const direction = new Vec3()
    .add(east, Math.cos(climb) * Math.cos(heading))
    .add(north, Math.cos(climb) * Math.sin(heading))
    .add(out, Math.sin(climb));

  const lead = key.life === 0 ? cloud.headStart * leadDraw : 0;
  const offset = tilt(
    new Vec3().add(radial, fromAxis).add(pole, height).add(direction, lead),
    cloud.tiltDeg * DEGREE,
  );
  const position = cloud.center ? new Vec3(...cloud.center).add(offset) : offset;
  const speed =
    (cloud.speed + cloud.speedSpread * (2 * speedDraw - 1)) * unitSpeed(cloud, forces, position, offset);
  return { position, velocity: tilt(direction, cloud.tiltDeg * DEGREE).scale(speed) };
}
