import { abs, dot, inverseSqrt, mix, sign, step, uniform, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { Scene } from '../../src/scene/schema.ts';

/** The strip's field at one particle. The flags are the floats 0 and 1, so that they can select without a branch. */
interface FieldSample {
  /** What one Verlet step adds to the particle's displacement per step, in m. */
  deltaDisplacement: Node<'vec3'>;
  /** Flag: x ≥ 0. The formula for the strip's normal changes where x changes sign. */
  isXPositive: Node<'float'>;
  /** The signed height above the strip, in m. */
  height: Node<'float'>;
  /** Flag: the particle is within a half-width of the centre line, where surface gravity and drag apply. */
  isInside: Node<'float'>;
  /** Flag: the particle is in contact with the surface. */
  isTouching: Node<'float'>;
  /** The negative of the gravitational potential, in J/kg. */
  potentialDepth: Node<'float'>;
}

/**
 * The strip's complete field under Newton's law, in TSL (three.js's shading language). It avoids trigonometry,
 * branches and `max`, which is slow on a software adapter.
 */
export function threeField(
  scene: Scene,
): (position: Node<'vec3'>, displacement: Node<'vec3'>) => FieldSample {
  const mobius = scene.forces.mobius!;
  const dt = uniform(scene.dt);
  const [gm, radius, halfWidth] = [uniform(mobius.gm), uniform(mobius.radius), uniform(mobius.halfWidth)];
  const [targetHeight, contactHeight] = [uniform(mobius.targetHeight), uniform(mobius.contactHeight)];
  const [gravity, groundRate, drag] = [
    uniform(mobius.surfaceGravity),
    uniform(mobius.groundRate),
    uniform(mobius.surfaceDrag),
  ];
  const inverseHalfWidth = uniform(1 / mobius.halfWidth);

  return (position, displacement) => {
    // 2D vectors after `outward` are in the meridian plane: radial, then z.
    const axisDistanceSquared = dot(position.xy, position.xy).add(1e-24).toVar();
    const inverseAxisDistance = inverseSqrt(axisDistanceSquared).toVar();
    const outward = position.xy.mul(inverseAxisDistance).toVar();
    const offset = vec2(axisDistanceSquared.mul(inverseAxisDistance).sub(radius), position.z).toVar();
    const onePlusCos = abs(outward.x).add(1).toVar();
    const isXPositive = step(0, position.x).toVar();
    const normal = mix(
      vec2(outward.y, onePlusCos.negate()),
      vec2(onePlusCos, outward.y.negate()),
      isXPositive,
    )
      .mul(inverseSqrt(onePlusCos.mul(2)))
      .toVar();
    const height = dot(offset, normal).toVar();
    const up = normal.mul(sign(height)).toVar();
    const toTarget = up.mul(targetHeight).sub(offset).toVar();
    const inverseDistance = inverseSqrt(dot(toTarget, toTarget).add(1e-12)).toVar();
    const potentialDepth = gm.mul(inverseDistance).toVar();

    const isInside = step(dot(offset, offset), halfWidth.mul(halfWidth)).toVar();
    const depth = contactHeight.sub(abs(height)).toVar();
    const isTouching = isInside.mul(step(0, depth)).toVar();
    const surfaceAcceleration = up.mul(groundRate.mul(depth).mul(isTouching).sub(gravity));
    const acceleration = mix(
      toTarget.mul(potentialDepth.mul(inverseDistance).mul(inverseDistance)),
      surfaceAcceleration,
      isInside,
    ).toVar();
    const dragFalloff = abs(height)
      .mul(inverseHalfWidth)
      .mul(isTouching.oneMinus())
      .oneMinus()
      .pow2()
      .toVar();
    const dragPerStep = isInside.mul(drag).mul(dragFalloff).mul(dragFalloff).mul(dt).toVar();
    const deltaDisplacement = vec3(outward.mul(acceleration.x), acceleration.y)
      .mul(dt.mul(dt))
      .sub(displacement.mul(dragPerStep))
      .mul(dragPerStep.mul(0.5).add(1).reciprocal())
      .toVar();

    return { deltaDisplacement, isXPositive, height, isInside, isTouching, potentialDepth };
  };
}
