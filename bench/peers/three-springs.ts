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
import { pinsOf, topologyOf } from '../../src/scene/bodies/index.ts';
import type { Scene } from '../../src/scene/schema.ts';
import type { Snapshot } from '../../src/simulation/snapshot.ts';
import { gridBodyOf } from '../scenes.ts';
import { threeField } from './three-field.ts';
import { toVec4Array } from './three-steps.ts';

/** For each link group, the columns right and rows down to a link's far end. Ropes have only the first group. */
const GRID_OFFSETS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
  [2, 0],
  [0, 2],
] as const;

export interface ThreeSprings {
  step(steps: number): void;
  /** Returns packed x, y, z. */
  positions(): Promise<Float32Array>;
}

/**
 * Ropes or a cloth as explicit springs in TSL: one pass computes each spring's force, and another gathers the forces
 * and integrates. Like Halftwist, it derives the links from the grid and does not store them. Unlike Halftwist, it has
 * no damping and does not track fates or distances.
 * A rigid link becomes a spring whose k dt²/m is `rigidStiffness`, which must be under 1 for stability.
 */
export function threeSprings(
  renderer: WebGPURenderer,
  scene: Scene,
  start: Snapshot,
  rigidStiffness = 0,
): ThreeSprings {
  const body = gridBodyOf(scene);
  const { count } = start;
  const pins = pinsOf(body);
  const columns = body.type === 'cloth' ? body.columns : body.particlesPerRope;
  const dtSquared = scene.dt ** 2;
  const groups = topologyOf(body)!.groups.map(({ springConstant, restLength }, group) => ({
    stiffness: uniform(
      springConstant === undefined ? rigidStiffness : (springConstant * dtSquared) / body.mass,
    ),
    restLength: uniform(restLength!),
    right: GRID_OFFSETS[group]![0],
    indexOffset: GRID_OFFSETS[group]![0] + GRID_OFFSETS[group]![1] * columns,
  }));
  const gravityStep = uniform(
    new Vector3(...(scene.forces.gravity?.acceleration ?? [])).multiplyScalar(dtSquared),
  );
  const field = scene.forces.mobius && threeField(scene);

  // xyz: position. w: 0 for a pinned particle, and otherwise 1.
  const states = instancedArray(
    toVec4Array(start.position, (id) => Number(!pins.has(id))),
    'vec4',
  );
  const displacements = instancedArray(toVec4Array(start.displacement), 'vec4');
  // For each link, what its force adds to the displacement of its first particle in one step.
  const springTerms = instancedArray(groups.length * count, 'vec4');

  const forcePass = Fn(() => {
    const position = states.element(instanceIndex).xyz.toVar();
    const column = instanceIndex.mod(columns).toVar();
    for (const [group, { stiffness, restLength, right, indexOffset }] of groups.entries()) {
      const withinRow = right < 0 ? column.greaterThan(0) : column.lessThan(columns - right);
      If(withinRow.and(instanceIndex.lessThan(count - indexOffset)), () => {
        const separation = states.element(instanceIndex.add(indexOffset)).xyz.sub(position).toVar();
        const scale = stiffness.mul(
          restLength.mul(inverseSqrt(dot(separation, separation).add(1e-24))).oneMinus(),
        );
        springTerms.element(instanceIndex.add(group * count)).assign(vec4(separation.mul(scale), 0));
      });
    }
  })().compute(count, [256]);

  const gatherPass = Fn(() => {
    const state = states.element(instanceIndex).toVar();
    const displacement = displacements.element(instanceIndex).xyz.toVar();
    const next = displacement
      .add(field ? field(state.xyz, displacement).deltaDisplacement : vec3(gravityStep))
      .toVar();
    for (const [group, { indexOffset }] of groups.entries()) {
      const linkIndex = instanceIndex.add(uint(group * count)).toVar();
      next.addAssign(springTerms.element(linkIndex).xyz);
      If(
        instanceIndex.greaterThanEqual(indexOffset),
        () => void next.subAssign(springTerms.element(linkIndex.sub(indexOffset)).xyz),
      );
    }
    next.mulAssign(state.w);
    states.element(instanceIndex).assign(vec4(state.xyz.add(next), state.w));
    displacements.element(instanceIndex).assign(vec4(next, 0));
  })().compute(count, [256]);

  return {
    step(steps) {
      void renderer.compute(Array.from({ length: steps }, () => [forcePass, gatherPass]).flat());
    },
    positions: async () =>
      new Float32Array(await renderer.getArrayBufferAsync(states.value)).filter((_, index) => index % 4 < 3),
  };
}
