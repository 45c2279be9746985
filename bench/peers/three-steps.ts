import {
  abs,
  Break,
  dot,
  Fn,
  If,
  instancedArray,
  instanceIndex,
  Loop,
  mix,
  step,
  uniform,
  vec4,
} from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import type { Scene } from '../../src/scene/schema.ts';
import type { Snapshot } from '../../src/simulation/snapshot.ts';
import { threeField } from './three-field.ts';

/** Packs vectors four to a particle, with a fourth component. */
export function padded(vectors: ArrayLike<number>, fourth: (row: number) => number = () => 0): Float32Array {
  return Float32Array.from({ length: (4 * vectors.length) / 3 }, (_, at) =>
    at % 4 === 3 ? fourth(at >> 2) : vectors[3 * (at >> 2) + (at % 4)],
  );
}

/**
 * The same flight in TSL, `looped` steps a dispatch, in registers: the whole Newton field, both fates, and the
 * records. It is spared two things that Halftwist does: it tests a step's end at the start of the next, to
 * evaluate the field only once, and it does not interpolate events.
 */
export function threeSteps(renderer: WebGPURenderer, scene: Scene, start: Snapshot, looped: number) {
  const [dt, inverseDt] = [uniform(scene.dt), uniform(1 / scene.dt)];
  const escapeRadiusSquared = uniform(scene.fates!.escapeRadius ** 2);
  const field = threeField(scene);

  // xyz and fate; displacement and greatest distance²; time, laps, last h, and 1 if last out of contact.
  const places = instancedArray(padded(start.position), 'vec4');
  const motions = instancedArray(padded(start.displacement), 'vec4');
  const records = instancedArray(start.count, 'vec4');

  const takeStep = (place, motion, record): void => {
    const [p, d] = [place.xyz, motion.xyz];
    const { kick, east, h, inside, touching, well } = field(p, d);
    const velocity = d.add(kick.mul(0.5)).mul(inverseDt).toVar();
    const distanceSquared = dot(p, p).toVar();
    const lap = east
      .sub(step(0, p.x.sub(d.x)))
      .mul(step(p.y, 0))
      .toVar();
    const crossed = step(h.mul(record.z).mul(abs(lap).mul(-2).add(1)), 0).mul(inside);
    const landed = step(0.5, touching.add(crossed)).mul(record.w);
    const escaped = step(escapeRadiusSquared, distanceSquared)
      .mul(step(0, dot(p, velocity)))
      .mul(step(well, dot(velocity, velocity).mul(0.5)));
    const farthest = mix(motion.w, distanceSquared, step(motion.w, distanceSquared));

    const next = d.add(kick).toVar();
    place.assign(vec4(p.add(next), landed.add(escaped.mul(2))));
    motion.assign(vec4(next, farthest));
    record.assign(vec4(record.x.add(dt), record.y.add(lap), h, touching.oneMinus()));
  };

  const kernel = Fn(() => {
    const place = places.element(instanceIndex).toVar();
    If(place.w.equal(0), () => {
      const motion = motions.element(instanceIndex).toVar();
      const record = records.element(instanceIndex).toVar();
      if (looped === 1) takeStep(place, motion, record);
      else
        Loop(looped, () => {
          takeStep(place, motion, record);
          If(place.w.notEqual(0), () => void Break());
        });
      places.element(instanceIndex).assign(place);
      motions.element(instanceIndex).assign(motion);
      records.element(instanceIndex).assign(record);
    });
  })().compute(start.count, [256]);

  return {
    /** One pass and one submission for the whole batch, which is a multiple of `looped`. */
    step(steps: number): void {
      void renderer.compute(Array.from({ length: steps / looped }, () => kernel));
    },
    /** x, y, z and fate for each particle. */
    read: async () => new Float32Array(await renderer.getArrayBufferAsync(places.value)),
  };
}
