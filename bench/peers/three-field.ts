import { abs, dot, inverseSqrt, mix, sign, step, uniform, vec2, vec3 } from 'three/tsl';
import type { Scene } from '../../src/scene/schema.ts';

/**
 * The whole Newton field in TSL, without trigonometry, branches or `max`, which is dear on a software adapter.
 * `kick` is what a step adds to d.
 */
export function threeField(scene: Scene) {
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

  return (p, d) => {
    const flatSquared = dot(p.xy, p.xy).add(1e-24).toVar();
    const inverseFlat = inverseSqrt(flatSquared).toVar();
    const outward = p.xy.mul(inverseFlat).toVar();
    const offset = vec2(flatSquared.mul(inverseFlat).sub(radius), p.z).toVar();
    const long = abs(outward.x).add(1).toVar();
    const east = step(0, p.x).toVar();
    const normal = mix(vec2(outward.y, long.negate()), vec2(long, outward.y.negate()), east)
      .mul(inverseSqrt(long.mul(2)))
      .toVar();
    const h = dot(offset, normal).toVar();
    const up = normal.mul(sign(h)).toVar();
    const toTarget = up.mul(targetHeight).sub(offset).toVar();
    const inverseRange = inverseSqrt(dot(toTarget, toTarget).add(1e-12)).toVar();
    const well = gm.mul(inverseRange).toVar();

    const inside = step(dot(offset, offset), halfWidth.mul(halfWidth)).toVar();
    const depth = contactHeight.sub(abs(h)).toVar();
    const touching = inside.mul(step(0, depth)).toVar();
    const surface = up.mul(groundRate.mul(depth).mul(touching).sub(gravity));
    const push = mix(toTarget.mul(well.mul(inverseRange).mul(inverseRange)), surface, inside).toVar();
    const fade = abs(h).mul(inverseHalfWidth).mul(touching.oneMinus()).oneMinus().pow2().toVar();
    const slowing = inside.mul(drag).mul(fade).mul(fade).mul(dt).toVar();
    const kick = vec3(outward.mul(push.x), push.y)
      .mul(dt.mul(dt))
      .sub(d.mul(slowing))
      .mul(slowing.mul(0.5).add(1).reciprocal())
      .toVar();

    return { kick, east, h, inside, touching, well };
  };
}
