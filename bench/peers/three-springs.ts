import {
  dot,
  Fn,
  If,
  instancedArray,
  instanceIndex,
  inverseSqrt,
  uint,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import { Vector3, type WebGPURenderer } from 'three/webgpu';
import { pinsOf } from '../../src/scene/bodies/index.ts';
import { linkGroupsOf } from '../../src/scene/constraints/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import type { Snapshot } from '../../src/simulation/snapshot.ts';
import { threeField } from './three-field.ts';
import { padded } from './three-steps.ts';

/** Columns right and rows down to the far end of each kind of link. Ropes are rows with the first kind alone. */
const REACHES = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
  [2, 0],
  [0, 2],
];

/**
 * Ropes or a cloth as explicit springs in TSL: a pass that works out each link's force, and a pass that gathers
 * them and steps. Like Halftwist it stores no links. It keeps no records, and has no damping.
 * `rigidity` is k dt²/m for what stands in for a rigid link. Explicit springs blow up from 1.
 */
export function threeSprings(renderer: WebGPURenderer, scene: Scene, start: Snapshot, rigidity = 0) {
  const [body] = scene.bodies;
  const { count } = start;
  const pins = pinsOf(body);
  const columns = body.type === 'cloth' ? body.columns : body.particlesPerRope;
  const dtSquared = scene.dt ** 2;
  const kinds = linkGroupsOf(body).map(({ springConstant, restLength }, kind) => ({
    stiffness: uniform(springConstant === undefined ? rigidity : (springConstant * dtSquared) / body.mass),
    restLength: uniform(restLength),
    right: REACHES[kind][0],
    stride: REACHES[kind][0] + REACHES[kind][1] * columns,
  }));
  const fall = uniform(new Vector3(...(scene.forces.gravity?.acceleration ?? [])).multiplyScalar(dtSquared));
  const field = scene.forces.mobius && threeField(scene);

  // xyz and 0 for a pin; displacement; what each link adds to the displacement of its first end.
  const places = instancedArray(
    padded(start.position, (id) => Number(!pins.has(id))),
    'vec4',
  );
  const motions = instancedArray(padded(start.displacement), 'vec4');
  const pulls = instancedArray(kinds.length * count, 'vec4');

  const springs = Fn(() => {
    const here = places.element(instanceIndex).xyz.toVar();
    const column = instanceIndex.mod(columns).toVar();
    for (const [kind, { stiffness, restLength, right, stride }] of kinds.entries()) {
      const withinRow = right < 0 ? column.greaterThan(0) : column.lessThan(columns - right);
      If(withinRow.and(instanceIndex.lessThan(count - stride)), () => {
        const span = places.element(instanceIndex.add(stride)).xyz.sub(here).toVar();
        const pull = stiffness.mul(restLength.mul(inverseSqrt(dot(span, span).add(1e-24))).oneMinus());
        pulls.element(instanceIndex.add(kind * count)).assign(vec4(span.mul(pull), 0));
      });
    }
  })().compute(count, [256]);

  const gather = Fn(() => {
    const place = places.element(instanceIndex).toVar();
    const d = motions.element(instanceIndex).xyz.toVar();
    const next = d.add(field ? field(place.xyz, d).kick : vec3(fall)).toVar();
    for (const [kind, { stride }] of kinds.entries()) {
      const own = instanceIndex.add(uint(kind * count)).toVar();
      next.addAssign(pulls.element(own).xyz);
      If(
        instanceIndex.greaterThanEqual(stride),
        () => void next.subAssign(pulls.element(own.sub(stride)).xyz),
      );
    }
    next.mulAssign(place.w);
    places.element(instanceIndex).assign(vec4(place.xyz.add(next), place.w));
    motions.element(instanceIndex).assign(vec4(next, 0));
  })().compute(count, [256]);

  return {
    step(steps: number): void {
      void renderer.compute(Array.from({ length: steps }, () => [springs, gather]).flat());
    },
    /** Packed x, y, z. */
    positions: async () =>
      new Float32Array(await renderer.getArrayBufferAsync(places.value)).filter((_, at) => at % 4 < 3),
  };
}
