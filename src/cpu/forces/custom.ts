import { mat3d, vec3d } from 'wgpu-matrix';
import { UNDEFINED_ACCELERATION } from '../../scene/forces/custom-program.ts';
import { programOf, type Custom } from '../../scene/forces/custom.ts';
import type { Force, ForceSample } from '../common/force.ts';
import { Vec3 } from '../common/vector.ts';
import { dualEvaluatorOf, dualOf } from '../formula/dual.ts';

const AXES = ['x', 'y', 'z'] as const;

export function create(custom: Custom): Force {
  const program = programOf(custom);
  const named = new Map([
    ...['x', 'y', 'z', 'vx', 'vy', 'vz', 't', 'r'].map((name) => [name, dualOf()] as const),
    ...Object.entries(custom.parameters).map(([name, value]) => [name, dualOf(value)] as const),
  ]);
  const potential = dualEvaluatorOf(program.potential, named);
  const components = program.acceleration.map((each) => dualEvaluatorOf(each, named));
  const switches = program.switches.map((each) => dualEvaluatorOf(each, named));
  const valueOf = (name: string): number => named.get(name)![0]!;
  const [acceleration, velocity, residual] = [new Vec3(), new Vec3(), new Vec3()];

  /** Derivatives are taken with respect to the velocity if one is given, and otherwise to the position. */
  const moveTo = (position: Vec3, time: number, moving?: Vec3): void => {
    const distance = named.get('r')!;
    distance[0] = position.length();
    named.get('t')![0] = time;
    for (const [index, axis] of AXES.entries()) {
      const [place, speed] = [named.get(axis)!, named.get(`v${axis}`)!];
      place[0] = position[axis];
      place[index + 1] = moving ? 0 : 1;
      speed[0] = moving?.[axis] ?? 0;
      speed[index + 1] = moving ? 1 : 0;
      distance[index + 1] = moving || distance[0] === 0 ? 0 : position[axis] / distance[0];
    }
  };

  /** Adds `acceleration` to the sample, and returns whether it and the potential were defined. */
  const addIfDefined = (sample: ForceSample, part: 0 | 1, energy = 0): boolean => {
    const isDefined = !Number.isNaN(acceleration.x + acceleration.y + acceleration.z + energy);
    if (!isDefined) acceleration.set(1, 1, 1).scale(UNDEFINED_ACCELERATION);
    else sample.fieldRate = Math.max(sample.fieldRate, program.fieldRates[part](valueOf)[0]! || 0);
    sample.acceleration.add(acceleration);
    return isDefined;
  };

  const force: Force = {
    addTo(sample, time): void {
      moveTo(sample.position, time);
      const energy = potential();
      for (const [index, axis] of AXES.entries())
        acceleration[axis] =
          (program.velocityIterations > 0 ? 0 : components[index]!()[0]!) - energy[index + 1]!;
      if (addIfDefined(sample, 0, energy[0])) sample.potential += energy[0]!;
      sample.attraction.add(acceleration);
    },
    switches(position, time): number[] {
      moveTo(position, time);
      return switches.map((evaluate) => evaluate()[0]!);
    },
    stepLimit: (limit) => limit.jumpIn(0),
  };
  if (program.velocityIterations === 0) return force;

  // Newton's method solves (1 + leadTime × dragRate) v = base + leadTime × (the other forces + this one at v).
  force.respond = (sample, { base, leadTime }, _mass, time): void => {
    const diagonal = 1 + leadTime * sample.dragRate;
    velocity
      .copy(base)
      .add(sample.acceleration, leadTime)
      .scale(1 / diagonal);
    for (let iteration = 0; ; iteration++) {
      moveTo(sample.position, time, velocity);
      const rows = components.map((component) => component());
      acceleration.set(rows[0]![0]!, rows[1]![0]!, rows[2]![0]!);
      if (iteration === program.velocityIterations || Number.isNaN(acceleration.length())) break;
      residual
        .copy(base)
        .add(sample.acceleration, leadTime)
        .add(acceleration, leadTime)
        .add(velocity, -diagonal);
      const columns = [0, 1, 2].flatMap((column) =>
        rows.map((row, at) => (at === column ? diagonal : 0) - leadTime * row[column + 1]!),
      );
      const change = vec3d.transformMat3(
        [residual.x, residual.y, residual.z],
        mat3d.inverse(mat3d.create(...columns)),
      );
      velocity.add(residual.set(change[0]!, change[1]!, change[2]!));
    }
    addIfDefined(sample, 1);
  };
  return force;
}
