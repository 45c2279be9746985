import { mat3d, vec3d } from 'wgpu-matrix';
import { Vec3 } from '../cpu/common/vector.ts';
import { massOf, pinsOf } from '../scene/bodies/index.ts';
import type { Points } from '../scene/bodies/points.ts';
import { activeForces } from '../scene/forces/index.ts';
import type { Scene } from '../scene/schema.ts';

export interface KinematicState {
  position: Vec3;
  velocity: Vec3;
}

/** The acceleration `push` − `rate` x − `drag` v. */
interface LinearLaw {
  /** m/s² */
  push: Vec3;
  /** 1/s² */
  rate: number;
  /** 1/s */
  drag: number;
}

type Matrix = Float64Array;

/** Gravity, linear drag, a tether, and springs of no length to pins are linear. Anything else gives nothing. */
function linearLaw({ forces }: Scene, body: Points, index: number): LinearLaw | undefined {
  const { linear = 0, quadratic = 0, wind = [] } = forces.drag ?? {};
  if (quadratic > 0 || activeForces(forces).some(({ name }) => name !== 'gravity' && name !== 'drag'))
    return undefined;
  const mass = massOf(body, index);
  const push = new Vec3(...(forces.gravity?.acceleration ?? [])).add(new Vec3(...wind), linear / mass);
  const law = { push, rate: 0, drag: linear / mass };
  const tie = (to: number, springConstant: number): void => {
    law.rate += springConstant / mass;
    push.add(new Vec3(...body.positions[to]!), springConstant / mass);
  };
  tie(index, body.elasticity);
  for (const { pairs, springConstant, restLength, damping, innerFriction } of body.links) {
    for (const [one, other] of pairs.filter((pair) => pair.includes(index))) {
      const far = one === index ? other! : one!;
      const isLinear =
        springConstant !== undefined && restLength === 0 && damping === 0 && pinsOf(body).has(far);
      // The per-step fractions act before links do, which the recurrence below leaves out.
      if (!isLinear || body.stepDamping > 0 || body.holdBack > 0) return undefined;
      tie(far, springConstant);
      law.drag += innerFriction / mass;
    }
  }
  return law;
}

/** Acts on (position, rate of change, push) along one axis. */
function matrixOf(first: number[], second: number[], third: number[]): Matrix {
  return mat3d.transpose(mat3d.create(...first, ...second, ...third));
}

function power(matrix: Matrix, exponent: number): Matrix {
  if (exponent === 0) return mat3d.identity();
  const half = power(mat3d.multiply(matrix, matrix), Math.floor(exponent / 2));
  return exponent % 2 === 1 ? mat3d.multiply(half, matrix) : half;
}

/** e^(At) by scaling and squaring. It covers parabolas and every kind of damped swing without special cases. */
function flow({ rate, drag }: LinearLaw, time: number): Matrix {
  const slices = 2 ** Math.max(0, Math.ceil(Math.log2(16 * time * (Math.sqrt(rate) + drag))));
  const slice = mat3d.multiplyScalar(matrixOf([0, 1, 0], [-rate, -drag, 1], [0, 0, 0]), time / slices);
  let sum = mat3d.identity();
  for (let order = 10; order > 0; order--)
    sum = mat3d.add(mat3d.identity(), mat3d.multiplyScalar(mat3d.multiply(slice, sum), 1 / order));
  return Number.isFinite(slices) ? power(sum, slices) : sum;
}

function applied(matrix: Matrix, position: Vec3, change: Vec3, push: Vec3): [Vec3, Vec3] {
  const axes = (['x', 'y', 'z'] as const).map((axis) =>
    vec3d.transformMat3([position[axis], change[axis], push[axis]], matrix),
  );
  return [0, 1].map((row) => new Vec3(...axes.map((values) => values[row]!))) as [Vec3, Vec3];
}

/**
 * A listed point's exact motion, leaving colliders aside, if its forces are linear. Fractions per step have no
 * meaning without steps, so with those it is the exact solution of the step's recurrence.
 */
export function closedForm(
  scene: Scene,
  body: Points,
  index: number,
): ((time: number) => KinematicState) | undefined {
  const law = linearLaw(scene, body, index);
  if (!law) return undefined;
  const { push, rate, drag } = law;
  const { stepDamping, holdBack } = body;
  const start = new Vec3(...body.positions[index]!);
  const launch = new Vec3(...(body.velocities?.[index] ?? []));
  if (stepDamping === 0 && holdBack === 0) {
    return (time) => {
      const [position, velocity] = applied(flow(law, time), start, launch, push);
      return { position, velocity };
    };
  }

  const { dt } = scene;
  const slowed = 1 + (drag * dt) / 2;
  const kept = ((1 - holdBack) * (1 - stepDamping) * (2 - slowed)) / slowed;
  const gain = ((1 - holdBack) * dt * dt) / slowed;
  const step = matrixOf([1 - gain * rate, kept, gain], [-gain * rate, kept, gain], [0, 0, 1]);
  const halfKick = (position: Vec3): Vec3 => new Vec3().add(push, dt / 2).add(position, (-rate * dt) / 2);
  const firstMove = new Vec3().add(launch, dt * slowed).add(halfKick(start), -dt);
  return (time) => {
    const [position, move] = applied(power(step, Math.round(time / dt)), start, firstMove, push);
    return {
      position,
      velocity: halfKick(position)
        .add(move, 1 / dt)
        .scale(holdBack === 1 ? 0 : 1 / slowed),
    };
  };
}
