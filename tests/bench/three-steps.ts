import {
  abs,
  dot,
  float,
  Fn,
  If,
  instancedArray,
  instanceIndex,
  inverseSqrt,
  max,
  mix,
  sign,
  step,
  uniform,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import type { Scene } from '../../src/scene/schema.ts';
import type { Snapshot } from '../../src/simulation/snapshot.ts';

/** Packs vectors four to a particle, with a fourth component. */
export function padded(vectors: ArrayLike<number>, fourth: (row: number) => number = () => 0): Float32Array {
  return Float32Array.from({ length: (4 * vectors.length) / 3 }, (_, at) =>
    at % 4 === 3 ? fourth(at >> 2) : vectors[3 * (at >> 2) + (at % 4)],
  );
}

/**
 * The same flight in TSL, one dispatch a step: the whole Newton field without trigonometry or branches, both
 * fates, and the records. It is spared two things that Halftwist does: it tests a step's end at the start of
 * the next, to evaluate the field only once, and it does not interpolate events.
 */
export function threeSteps(renderer: WebGPURenderer, scene: Scene, start: Snapshot) {
  const mobius = scene.forces.mobius!;
  const [dt, escapeRadius] = [uniform(scene.dt), uniform(scene.fates!.escapeRadius)];
  const [gm, radius, halfWidth] = [uniform(mobius.gm), uniform(mobius.radius), uniform(mobius.halfWidth)];
  const [targetHeight, contactHeight] = [uniform(mobius.targetHeight), uniform(mobius.contactHeight)];
  const [gravity, groundRate, drag] = [
    uniform(mobius.surfaceGravity),
    uniform(mobius.groundRate),
    uniform(mobius.surfaceDrag),
  ];

  // xyz and fate; displacement and greatest distance²; time, laps, last h, and 1 if last out of contact.
  const places = instancedArray(padded(start.position), 'vec4');
  const motions = instancedArray(padded(start.displacement), 'vec4');
  const records = instancedArray(start.count, 'vec4');

  const kernel = Fn(() => {
    const place = places.element(instanceIndex).toVar();
    If(place.w.equal(0), () => {
      const motion = motions.element(instanceIndex).toVar();
      const record = records.element(instanceIndex).toVar();
      const [p, d] = [place.xyz, motion.xyz];

      const flatSquared = max(dot(p.xy, p.xy), 1e-24).toVar();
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
      const inverseRange = inverseSqrt(max(dot(toTarget, toTarget), 1e-12)).toVar();
      const well = gm.mul(inverseRange).toVar();

      const inside = step(dot(offset, offset), halfWidth.mul(halfWidth)).toVar();
      const depth = contactHeight.sub(abs(h)).toVar();
      const touching = inside.mul(step(0, depth)).toVar();
      const surface = up.mul(groundRate.mul(max(depth, 0)).sub(gravity));
      const push = mix(toTarget.mul(well.mul(inverseRange).mul(inverseRange)), surface, inside).toVar();
      const fade = max(abs(h).div(halfWidth).oneMinus(), touching).pow2().toVar();
      const slowing = inside.mul(drag).mul(fade).mul(fade).mul(dt).toVar();
      const kick = vec3(outward.mul(push.x), push.y)
        .mul(dt.mul(dt))
        .sub(d.mul(slowing))
        .div(slowing.mul(0.5).add(1))
        .toVar();

      const velocity = d.add(kick.mul(0.5)).div(dt).toVar();
      const distanceSquared = dot(p, p).toVar();
      const lap = east
        .sub(step(0, p.x.sub(d.x)))
        .mul(step(p.y, 0))
        .toVar();
      const crossed = step(h.mul(record.z).mul(abs(lap).mul(-2).add(1)), 0).mul(inside);
      const landed = max(touching, crossed).mul(record.w);
      const escaped = step(escapeRadius.mul(escapeRadius), distanceSquared)
        .mul(step(0, dot(p, velocity)))
        .mul(step(well, dot(velocity, velocity).mul(0.5)));

      const next = d.add(kick).toVar();
      places.element(instanceIndex).assign(vec4(p.add(next), landed.add(escaped.mul(2))));
      motions.element(instanceIndex).assign(vec4(next, max(motion.w, distanceSquared)));
      records
        .element(instanceIndex)
        .assign(vec4(record.x.add(dt), record.y.add(lap), h, float(1).sub(touching)));
    });
  })().compute(start.count, [256]);

  return {
    /** One pass and one submission for the whole batch. */
    step(steps: number): void {
      void renderer.compute(Array.from({ length: steps }, () => kernel));
    },
    /** x, y, z and fate for each particle. */
    read: async () => new Float32Array(await renderer.getArrayBufferAsync(places.value)),
  };
}
