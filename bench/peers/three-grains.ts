import {
  atomicExchange,
  clamp,
  dot,
  float,
  Fn,
  If,
  instancedArray,
  instanceIndex,
  int,
  inverseSqrt,
  ivec3,
  length,
  Loop,
  max,
  min,
  storage,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { GRAIN, type Pile, type PileRun } from '../piles.ts';
import { toVec4Array } from './three-steps.ts';

/** The height of the grid, in m. */
const HEIGHT = 1.3;

/**
 * Grains in TSL, as soft spheres with a spring, a dashpot and sliding friction, in a dense grid of linked lists. A step
 * is one pass that clears a grid, and one that searches 27 cells, integrates and inserts into that grid. It does less than
 * Halftwist: its world is bounded, its grains are alike, it has no static friction, and its sums depend on the order of atomics.
 * `stiffness` is k dt²/m.
 */
export function threeGrains(renderer: WebGPURenderer, start: Pile, dt: number, stiffness: number): PileRun {
  const { radius, restitution, friction, gravity } = GRAIN;
  const count = start.position.length / 3;
  const diameter = 2 * radius;
  // A border of empty cells spares the search any test of bounds.
  const [across, up] = [start.side, HEIGHT].map((extent) => Math.ceil(extent / diameter) + 2) as [
    number,
    number,
  ];
  const cells = across * across * up;
  const dampingRatio = -Math.log(restitution) / Math.hypot(Math.PI, Math.log(restitution));
  const [spring, dashpot] = [uniform(stiffness), uniform(dampingRatio * Math.sqrt(2 * stiffness))];
  const [fall, side] = [uniform(gravity * dt * dt), uniform(start.side)];

  // xyz: the position. w: the next grain of its cell, counted from 1.
  const states = [0, 1].map(() => instancedArray(toVec4Array(start.position), 'vec4'));
  const moves = [0, 1].map(() =>
    instancedArray(toVec4Array(Float32Array.from(start.velocity, (value) => value * dt)), 'vec4'),
  );
  const heads = [0, 1].map(() => instancedArray(cells, 'int').toAtomic());
  const plainHeads = heads.map(({ value }) => storage(value, 'int'));
  const offsets = [-1, 0, 1].flatMap((y) =>
    [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => (y * across + x) * up + z)),
  );
  const neighbourCells = instancedArray(Int32Array.from(offsets), 'int');

  const cellOf = (position: Node<'vec3'>): Node<'int'> => {
    const cell = ivec3(
      clamp(position.mul(1 / diameter).add(1), vec3(1), vec3(across - 2, across - 2, up - 2)),
    ).toVar();
    return cell.y.mul(across).add(cell.x).mul(up).add(cell.z);
  };
  const inserted = (to: number, position: Node<'vec3'>): Node<'vec4'> =>
    vec4(
      position,
      float(
        atomicExchange(
          heads[to]!.element(cellOf(position)),
          int(instanceIndex).add(1),
        ) as unknown as Node<'int'>,
      ),
    );

  /** The change of a grain's move by one contact. */
  const response = (
    normal: Node<'vec3'>,
    overlap: Node<'float'>,
    relativeMove: Node<'vec3'>,
    coefficient: number,
  ): Node<'vec3'> => {
    const separating = dot(relativeMove, normal).toVar();
    const push = max(overlap.mul(spring).sub(separating.mul(dashpot)), 0).toVar();
    if (coefficient === 0) return normal.mul(push);
    const slip = relativeMove.sub(normal.mul(separating)).toVar();
    return normal.mul(push).sub(slip.mul(min(push.mul(coefficient).div(length(slip).add(1e-12)), 0.15)));
  };

  const passes = [0, 1].flatMap((from) => {
    const to = 1 - from;
    const clear = Fn(() => void plainHeads[to]!.element(instanceIndex).assign(0))().compute(cells, [256]);
    const step = Fn(() => {
      const position = states[from]!.element(instanceIndex).xyz.toVar();
      const move = moves[from]!.element(instanceIndex).xyz.toVar();
      const next = move.sub(vec3(0, 0, fall)).toVar();
      const cell = cellOf(position).toVar();
      const [other, opened] = [int(0).toVar(), int(0).toVar()];
      // One loop opens the cells and follows their lists, which keeps threads converged.
      Loop(other.greaterThan(0).or(opened.lessThan(27)) as never, () => {
        If(other.equal(0), () => {
          other.assign(plainHeads[from]!.element(cell.add(neighbourCells.element(opened))));
          opened.addAssign(1);
        });
        If(other.greaterThan(0), () => {
          const state = states[from]!.element(other.sub(1)).toVar();
          const offset = position.sub(state.xyz).toVar();
          const distanceSquared = dot(offset, offset).toVar();
          If(distanceSquared.lessThan(diameter ** 2).and(distanceSquared.greaterThan(0)), () => {
            const inverse = inverseSqrt(distanceSquared).toVar();
            const overlap = float(diameter).sub(distanceSquared.mul(inverse));
            const relativeMove = move.sub(moves[from]!.element(other.sub(1)).xyz).toVar();
            next.addAssign(response(offset.mul(inverse).toVar(), overlap, relativeMove, friction));
          });
          other.assign(int(state.w));
        });
      });
      for (const [normal, gap, coefficient] of [
        [vec3(0, 0, 1), position.z, friction],
        [vec3(1, 0, 0), position.x, 0],
        [vec3(0, 1, 0), position.y, 0],
        [vec3(-1, 0, 0), side.sub(position.x), 0],
        [vec3(0, -1, 0), side.sub(position.y), 0],
      ] as const)
        If(
          gap.lessThan(radius),
          () => void next.addAssign(response(normal, float(radius).sub(gap), move, coefficient)),
        );
      moves[to]!.element(instanceIndex).assign(vec4(next, 0));
      states[to]!.element(instanceIndex).assign(inserted(to, position.add(next).toVar()));
    })().compute(count, [256]);
    return [clear, step];
  });
  void renderer.compute(
    Fn(
      () =>
        void states[0]!
          .element(instanceIndex)
          .assign(inserted(0, states[0]!.element(instanceIndex).xyz.toVar())),
    )().compute(count, [256]),
  );

  const read = async (buffer: (typeof states)[number], scale: number): Promise<Float32Array> =>
    new Float32Array(await renderer.getArrayBufferAsync(buffer.value))
      .filter((_, at) => at % 4 < 3)
      .map((value) => value * scale);
  return {
    step: (steps) => void renderer.compute(Array.from({ length: steps / 2 }, () => passes).flat()),
    read: async () => ({
      side: start.side,
      position: await read(states[0]!, 1),
      velocity: await read(moves[0]!, 1 / dt),
    }),
    dispose: () => passes.forEach((pass) => pass.dispose()),
  };
}
