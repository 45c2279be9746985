import { CLOUD_SHAPES, SPEED_UNITS, type CloudLaunch } from '../../scene/bodies/cloud.ts';
import { EXITS } from '../../scene/bodies/edge-launch.ts';
import { radiusOf, type Body } from '../../scene/bodies/index.ts';
import { LAYS } from '../../scene/bodies/ropes.ts';
import { TAKE_OFF_CLEARANCE } from '../../scene/bodies/surface-jump.ts';
import { geometryOf, type Collider } from '../../scene/colliders/index.ts';
import { LARGEST_NUMBER, type Vector } from '../../scene/fields.ts';
import type { UniformValues } from '../../scene/forces/definition.ts';
import { allowsEscape, forceUniforms, forceContextOf } from '../../scene/forces/index.ts';
import { solverGroupsOf, islandSize } from '../../scene/constraints/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { MAX_STEPS, type Clock } from '../../simulation/clock.ts';
import { stepsFor } from '../../simulation/run.ts';

/** `World` in bindings.wgsl. */
export function worldValues(
  { dt, duration, seed, fates, forces }: Scene,
  { epochStep, epochTime }: Clock,
): UniformValues {
  return {
    dt,
    seed,
    epochStep,
    epochTime,
    aimedAt: [0, 0, 0],
    lastStep: Math.min(stepsFor(duration, dt), MAX_STEPS),
    escapeRadiusSquared: Math.min((fates?.escapeRadius ?? Infinity) ** 2, LARGEST_NUMBER),
    escapeEnergy: allowsEscape(forces) ? 0 : LARGEST_NUMBER,
    forces: { ...forceUniforms(forces, forceContextOf(forces, dt, epochTime)), steps: 0 },
  };
}

/** `Collider` in collider.wgsl. */
export function colliderValues(collider: Collider): UniformValues {
  const { staticFriction, kineticFriction, restitution } = collider;
  return { ...geometryOf(collider), staticFriction, kineticFriction, restitution };
}

/** Listed masses are in each particle's lightness instead. */
function inverseMassOf({ mass }: Body): number {
  return typeof mass === 'number' ? 1 / mass : 1;
}

/** `Material` in particle.wgsl. */
export function materialValues(body: Body): UniformValues {
  const { elasticity, stepDamping, holdBack } = body;
  return {
    inverseMass: inverseMassOf(body),
    elasticity,
    radius: radiusOf(body),
    keptByDamping: 1 - stepDamping,
    keptByHoldBack: 1 - holdBack,
  };
}

/** The random draw that gives an angle, where draws from 0 to 1 span `span` degrees; −1 for an angle left out. */
function drawFor(angleDeg: number | undefined, span: number, offsetDeg = 0, period = span): number {
  return angleDeg === undefined ? -1 : ((((angleDeg + offsetDeg) % period) + period) % period) / span;
}

/** `Parameters` in bodies/cloud.wgsl. */
function launchValues(body: CloudLaunch): UniformValues {
  const { speed, speedSpread, radius, innerRadius, thickness, arms, armWidth, headStart } = body;
  return {
    speed,
    speedSpread,
    radius,
    innerRadius,
    thickness,
    arms,
    armWidth,
    headStart,
    shape: CLOUD_SHAPES.indexOf(body.shape),
    speedUnit: SPEED_UNITS.indexOf(body.speedUnit),
    azimuth: drawFor(body.azimuthDeg, 360),
    tilt: (body.tiltDeg / 360) % 1,
    heading: (body.headingDeg / 360) % 1,
    climb: (body.climbDeg / 360) % 1,
    scatter: body.scatterDeg / 360,
    armTwist: body.armTwistDeg / 360,
  };
}

/** `Parameters` in the shader of the same name under bodies/. */
export function bodyValues(body: Body): UniformValues {
  switch (body.type) {
    case 'points':
      return { position: body.positions[0]!, velocity: body.velocities?.[0] ?? [0, 0, 0] };
    case 'edge-launch': {
      const { exits, walkSpeed, runSpeed, jumpSpeed } = body;
      return {
        fixedDraws: [
          drawFor(body.azimuthDeg, 720),
          { either: -1, plus: 0, minus: 1 }[body.face],
          drawFor(body.headingDeg, 180, 90, 360),
          -1,
        ],
        exitCount: exits.length,
        exits: exits.map((exit) => EXITS.indexOf(exit)),
        groundSpeeds: exits.map((exit) =>
          exit === 'walk' ? walkSpeed : exit.startsWith('run') ? runSpeed : 0,
        ),
        jumpSpeeds: exits.map((exit) => (exit.endsWith('jump') ? jumpSpeed : 0)),
      };
    }
    case 'surface-jump':
      return {
        fixedDraws: [drawFor(body.azimuthDeg, 720), -1, drawFor(body.headingDeg, 360), -1],
        groundSpeed: body.groundSpeed,
        jumpSpeed: body.jumpSpeed,
        clearance: TAKE_OFF_CLEARANCE,
      };
    case 'gun': {
      const { position, speed, speedSpread, azimuthDeg, elevationDeg, spreadDeg } = body;
      const spread = Math.tan((spreadDeg * Math.PI) / 180);
      return {
        position,
        speed,
        speedSpread,
        azimuth: drawFor(azimuthDeg, 360),
        elevation: drawFor(elevationDeg, 360),
        spread,
      };
    }
    case 'cloud':
      return launchValues(body);
    case 'ropes': {
      const { particlesPerRope, length, lay } = body;
      return { cloud: launchValues(body), particlesPerRope, length, lay: LAYS.indexOf(lay) };
    }
    case 'rope': {
      const { from, to, particles, velocity, endVelocity } = body;
      const spacing = to.map((value, axis) => (value - from[axis]!) / (particles - 1));
      return { first: from, lastIndex: particles - 1, spacing, velocity, endVelocity };
    }
    case 'cloth': {
      const { corner, columns, rows, across, down, velocity } = body;
      return {
        corner,
        columns,
        across: across.map((value) => value / (columns - 1)),
        down: down.map((value) => value / (rows - 1)),
        velocity,
      };
    }
  }
}

/** The part of `Plan` in links/plan.wgsl that the scene's numbers decide. */
export function fabricValues({ dt, forces }: Scene, body: Body): UniformValues {
  const inverseMass = inverseMassOf(body);
  const kinds = solverGroupsOf(body).map(({ springConstant, damping, innerFriction, restLength = -1 }) => {
    const [spring, damper, friction] = [(springConstant ?? 0) * dt, damping, innerFriction].map(
      (value) => value * dt * inverseMass,
    ) as Vector;
    const give = 1 / (1 + spring + damper);
    return {
      ...(springConstant === undefined
        ? { stiffness: 1, damping: 0, give: 0 }
        : { stiffness: spring * give, damping: damper * give, give }),
      restLength,
      friction: friction / (1 + friction),
      slip: 1 / (1 + friction),
    };
  });
  const { columns, rows, airDrag } =
    body.type === 'cloth' ? body : { columns: islandSize(body), rows: 1, airDrag: 0 };
  const windStep = (forces.drag?.wind ?? [0, 0, 0]).map((speed) => speed * dt);
  return { kinds, weave: { columns, rows, windStep, airDrag: (airDrag * inverseMass) / 4 } };
}
