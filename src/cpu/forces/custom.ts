import { mat3d, vec3d } from 'wgpu-matrix';
import { UNDEFINED_ACCELERATION } from '../../scene/forces/custom-program.ts';
import { programOf, type Custom } from '../../scene/forces/custom.ts';
import type { Force, ForceSample } from '../common/force.ts';
import { Vec3 } from '../common/vector.ts';
import { dualEvaluatorOf, dualOf, type Dual } from '../formula/dual.ts';

type Triple<Each> = [Each, Each, Each];

/** Gives three duals a vector's components, each with this derivative by itself. */
function assign(duals: Triple<Dual>, { x, y, z }: Vec3, slope: number): void {
  duals[0][0] = x;
  duals[1][0] = y;
  duals[2][0] = z;
  duals[0][1] = duals[1][2] = duals[2][3] = slope;
}

export function create(custom: Custom): Force {
  const program = programOf(custom);
  const named = new Map([
    ...['x', 'y', 'z', 'vx', 'vy', 'vz', 't', 'r'].map((name) => [name, dualOf()] as const),
    ...Object.entries(custom.parameters).map(([name, value]) => [name, dualOf(value)] as const),
  ]);
  const potential = dualEvaluatorOf(program.potential, named);
  const [alongX, alongY, alongZ] = program.acceleration.map((each) => dualEvaluatorOf(each, named)) as Triple<
    () => Dual
  >;
  const switches = program.switches.map((each) => dualEvaluatorOf(each, named));
  const valueOf = (name: string): number => named.get(name)![0]!;
  const [acceleration, gradient, velocity, residual] = [new Vec3(), new Vec3(), new Vec3(), new Vec3()];
  const dualsOf = (...names: Triple<string>): Triple<Dual> =>
    names.map((name) => named.get(name)!) as Triple<Dual>;
  const [place, speed] = [dualsOf('x', 'y', 'z'), dualsOf('vx', 'vy', 'vz')];
  const [clock, distance, atRest] = [named.get('t')!, named.get('r')!, new Vec3()];

  /** Derivatives are taken with respect to the velocity if one is given, and otherwise to the position. */
  const moveTo = (position: Vec3, time: number, moving?: Vec3): void => {
    clock[0] = time;
    assign(place, position, moving ? 0 : 1);
    assign(speed, moving ?? atRest, moving ? 1 : 0);
    distance[0] = position.length();
    for (let axis = 0; axis < 3; axis++)
      distance[axis + 1] = moving || distance[0] === 0 ? 0 : place[axis]![0]! / distance[0];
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
      if (program.velocityIterations > 0) acceleration.set(0, 0, 0);
      else acceleration.set(alongX()[0]!, alongY()[0]!, alongZ()[0]!);
      acceleration.add(gradient.set(energy[1]!, energy[2]!, energy[3]!), -1);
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

  const [matrix, inverse, change] = [mat3d.create(), mat3d.create(), vec3d.create()];
  // Newton's method solves (1 + leadTime × dragRate) v = base + leadTime × (the other forces + this one at v).
  force.respond = (sample, { base, leadTime }, _mass, time): void => {
    const diagonal = 1 + leadTime * sample.dragRate;
    velocity
      .copy(base)
      .add(sample.acceleration, leadTime)
      .scale(1 / diagonal);
    for (let iteration = 0; ; iteration++) {
      moveTo(sample.position, time, velocity);
      const rows = [alongX(), alongY(), alongZ()];
      acceleration.set(rows[0]![0]!, rows[1]![0]!, rows[2]![0]!);
      if (iteration === program.velocityIterations || Number.isNaN(acceleration.length())) break;
      residual
        .copy(base)
        .add(sample.acceleration, leadTime)
        .add(acceleration, leadTime)
        .add(velocity, -diagonal);
      // The columns of a mat3d are four numbers apart.
      for (let column = 0; column < 3; column++)
        for (let row = 0; row < 3; row++)
          matrix[4 * column + row] = (row === column ? diagonal : 0) - leadTime * rows[row]![column + 1]!;
      residual.store(change, 0);
      vec3d.transformMat3(change, mat3d.inverse(matrix, inverse), change);
      velocity.add(residual.set(change[0]!, change[1]!, change[2]!));
    }
    addIfDefined(sample, 1);
  };
  return force;
}
