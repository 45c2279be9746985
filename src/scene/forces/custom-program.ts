// Compiles the formulas of `forces.custom`: differentiates them, and writes the force's shader module.
import { derivativeOf } from '../formula/derivative.ts';
import { evaluatorOf, Graph, TIME, VELOCITY, type Node } from '../formula/graph.ts';
import { lower, nameIn, POSITION_NAMES, sumOfSquares, VELOCITY_NAMES } from '../formula/lower.ts';
import { usesAny, type Expression } from '../formula/parse.ts';
import { switchesOf } from '../formula/switches.ts';
import { nameOf, vectorOf, WgslWriter, type FormulaUniforms } from '../formula/wgsl.ts';

/** Where a formula is undefined the acceleration is this, in m/s², which makes the particle invalid in one step. */
export const UNDEFINED_ACCELERATION = 1e30;
/** Newton's iterations for the velocity at the present instant. One is exact for a force that is linear in it. */
const NONLINEAR_ITERATIONS = 3;

type Evaluator = ReturnType<typeof evaluatorOf>;

export interface CustomProgram {
  potential: Expression;
  acceleration: Expression[];
  dependsOnTime: boolean;
  /** It is 0 if the acceleration does not depend on the velocity. */
  velocityIterations: number;
  cost: number;
  wgsl: string;
  uniforms: FormulaUniforms;
  switches: Expression[];
  /** `ForceSample.fieldRate` for the part that depends on position alone, and for the part that depends on velocity. */
  fieldRates: [Evaluator, Evaluator];
}

function matrixOf(columns: readonly Node[][]): string {
  return `mat3x3f(${columns.map(vectorOf).join(', ')})`;
}

function slopesOf(graph: Graph, vector: Node[], names: string[]): Node[][] {
  return names.map((name) => vector.map((component) => derivativeOf(graph, component, nameIn(graph, name))));
}

/** The module's functions for the Lyapunov exponent, which shaders/lyapunov/linearisation.wgsl describes. */
function linearisationWgsl(
  graph: Graph,
  writer: WgslWriter,
  acceleration: Node[],
  switches: Expression[],
): string {
  const jacobian = [POSITION_NAMES, VELOCITY_NAMES].map((names) => slopesOf(graph, acceleration, names));
  const surfaces = [...new Set(switches.map((each) => lower(graph, each).value))].map((value, index) => {
    const gradient = slopesOf(graph, [value], POSITION_NAMES).flat();
    return `fn switch${index}(given: Parameters, position: vec3f, time: Instant) -> vec4f {
      ${writer.statementsFor([...gradient, value])}
      return vec4f(${vectorOf(gradient)}, ${nameOf(value)});
    }`;
  });
  const crossings = surfaces.map(
    (_, index) =>
      `found = firstOf(found, crossingOf(switch${index}(given, step.start, step.time), switch${index}(given, step.end, step.endTime)));`,
  );
  return `${surfaces.join('\n')}
    fn jacobian(given: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
      ${writer.statementsFor(jacobian.flat(2))}
      return Jacobian(${jacobian.map(matrixOf).join(', ')});
    }
    fn crossing(given: Parameters, step: Chord) -> Crossing { var found = Crossing(); ${crossings.join(' ')} return found; }`;
}

/** The module's functions for a force that depends on the velocity, which is found by Newton's method. */
function responseWgsl(
  statements: string,
  acceleration: Node[],
  slopes: Node[][],
  rate: Node,
  fault: Node,
  iterations: number,
): string {
  return `
    fn localForce(given: Parameters, position: vec3f, velocity: vec3f, time: Instant) -> LocalForce {
      ${statements}
      return LocalForce(${vectorOf(acceleration)}, ${matrixOf(slopes)}, ${nameOf(rate)}, ${nameOf(fault)});
    }
    fn response(given: Parameters, position: vec3f, others: ForceSample, predictor: VelocityPredictor, inverseMass: f32, time: Instant) -> ForceSample {
      var velocity = firstVelocity(others, predictor);
      var local = localForce(given, position, velocity, time);
      var faults = local.fault;
      ${`velocity = nextVelocity(others, predictor, local, velocity);
      local = localForce(given, position, velocity, time);
      faults += local.fault;`.repeat(iterations)}
      return customSample(local.acceleration, 0.0, local.fieldRate, faults);
    }`;
}

export function compileCustom(potential: Expression, acceleration: Expression[]): CustomProgram {
  const graph = new Graph();
  const zero = graph.number(0);
  const scaled = (factor: number, node: Node): Node => graph.apply('multiply', factor, node);
  // The factors make this |gm|/r³ for a point mass, and the square of the gyration's rate for a magnetic field.
  const rateOf = (vector: Node[]): Node =>
    graph.sum([
      graph.apply('sqrt', scaled(1 / 6, sumOfSquares(graph, slopesOf(graph, vector, POSITION_NAMES).flat()))),
      scaled(1 / 2, sumOfSquares(graph, slopesOf(graph, vector, VELOCITY_NAMES).flat())),
    ]);

  const energy = lower(graph, potential);
  const lowered = acceleration.map((component) => lower(graph, component));
  const [given, givenFault] = [
    lowered.map(({ value }) => value),
    graph.sum(lowered.map(({ fault }) => fault)),
  ];
  const responds = acceleration.some((component) => usesAny(component, VELOCITY_NAMES));
  const field = slopesOf(graph, [energy.value], POSITION_NAMES).map(([slope], axis) =>
    graph.apply('subtract', responds ? zero : given[axis]!, slope!),
  );
  const fieldFault = graph.sum([energy.fault, responds ? zero : givenFault]);
  const [fieldRate, responseRate] = [rateOf(field), responds ? rateOf(given) : zero];
  const slopes = slopesOf(graph, given, VELOCITY_NAMES);
  const isLinear = slopes.flat().every(({ dependsOn }) => (dependsOn & VELOCITY) === 0);
  const velocityIterations = responds ? (isLinear ? 1 : NONLINEAR_ITERATIONS) : 0;

  const writer = new WgslWriter();
  const fieldStatements = writer.statementsFor([...field, energy.value, fieldRate, fieldFault]);
  const responseStatements = responds
    ? writer.statementsFor([...given, ...slopes.flat(), responseRate, givenFault])
    : '';
  const cost = writer.cost * (1 + velocityIterations);
  const switches = [potential, ...acceleration].flatMap(switchesOf);
  const whole = field.map((component, axis) => graph.apply('add', component, responds ? given[axis]! : zero));
  const linearisation = linearisationWgsl(graph, writer, whole, switches);
  const wgsl = `
    import package::common::force_sample::{ForceSample, Instant, VelocityPredictor};
    import package::common::step_limit::{Heading, StepLimit};
    import package::forces::custom_support::{LocalForce, customSample, firstVelocity, nextVelocity};
    import package::lyapunov::linearisation::{Jacobian, Chord, Crossing, crossingOf, firstOf};
    struct Parameters { ${writer.members()} }
    fn sample(given: Parameters, position: vec3f, time: Instant) -> ForceSample {
      ${fieldStatements}
      var result = customSample(${vectorOf(field)}, ${nameOf(energy.value)}, ${nameOf(fieldRate)}, ${nameOf(fieldFault)});
      result.attraction = result.acceleration;
      return result;
    }
    fn stepLimit(given: Parameters, heading: Heading) -> StepLimit { return StepLimit(0.0, 0.0); }
    ${responds ? responseWgsl(responseStatements, given, slopes, responseRate, givenFault, velocityIterations) : ''}
    ${linearisation}`;
  return {
    potential,
    acceleration,
    dependsOnTime: [energy.value, energy.fault, givenFault, ...given].some(
      ({ dependsOn }) => dependsOn & TIME,
    ),
    velocityIterations,
    cost,
    wgsl,
    uniforms: writer.memberValues(),
    switches,
    fieldRates: [evaluatorOf([fieldRate]), evaluatorOf([responseRate])],
  };
}
