import { isWhole, type LinkTest } from '../../scene/constraints/breakage.ts';
import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import type { LinkGroup } from '../../scene/constraints/topology.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';

/** The materials of a body's links and faces. */
export interface SolverParameters {
  groups: LinkGroup[];
  /** The pressure on a face per square of its speed through the air, in kg/m³. */
  airDrag: number;
  wind: Vec3;
}

const span = new Vec3();
const relativeMove = new Vec3();
const otherSpan = new Vec3();
const scratch = new Vec3();

/** The vector from one particle to another after the step so far. It also leaves their relative move in `relativeMove`. */
function separation(from: Particle, to: Particle, result: Vec3): Vec3 {
  relativeMove.copy(to.displacement).add(from.displacement, -1);
  return result.copy(to.position).add(from.position, -1).add(relativeMove);
}

/** XPBD (Macklin, Müller and Chentanez 2016) for one island. It corrects the particles' displacements. */
export class XpbdSolver {
  /** Each particle's inverse mass in 1/kg, or 0 if links cannot move it. */
  readonly inverseMasses: Float64Array;
  private readonly particles: readonly Particle[];
  private readonly graph: ConstraintGraph;
  private readonly holds: LinkTest | undefined;
  /** Four numbers for each link, summed over this step's iterations: λ, and the inner friction's impulse × dt, in kg m. */
  private readonly multipliers: Float64Array;

  constructor(particles: readonly Particle[], graph: ConstraintGraph, holds?: LinkTest) {
    this.holds = holds;
    this.particles = particles;
    this.graph = graph;
    this.inverseMasses = new Float64Array(particles.length);
    this.multipliers = new Float64Array(4 * graph.count);
  }

  solve(parameters: SolverParameters, dt: number, iterations: number): void {
    this.multipliers.fill(0);
    for (let iteration = 0; iteration < iterations; iteration++) {
      for (const { firstLink, links, faces = [], repeats = [] } of this.graph.stages) {
        if (iteration === 0 && parameters.airDrag > 0)
          for (let at = 0; at < faces.length; at += 4)
            this.applyAirDrag(faces.slice(at, at + 4), parameters, dt);
        for (let link = firstLink; link < firstLink + links; link++) this.solveLink(link, parameters, dt);
        for (const link of repeats) this.solveLink(link, parameters, dt);
      }
    }
  }

  private solveLink(link: number, { groups }: SolverParameters, dt: number): void {
    const { graph, multipliers, inverseMasses } = this;
    const group = groups[graph.groups[link]!]!;
    const [first, second] = [graph.ends[2 * link]!, graph.ends[2 * link + 1]!];
    const [a, b] = [this.particles[first]!, this.particles[second]!];
    const [inverseMassA, inverseMassB] = [inverseMasses[first]!, inverseMasses[second]!];
    const inverseMass = inverseMassA + inverseMassB;
    if (inverseMass === 0 || this.holds?.(first, second, graph.groups[link]) === false) return;
    const applyImpulse = (direction: Vec3, impulse: number): void => {
      if (inverseMassA > 0) a.displacement.add(direction, inverseMassA * impulse);
      if (inverseMassB > 0) b.displacement.add(direction, -inverseMassB * impulse);
    };

    const length = separation(b, a, span).length();
    const direction = span.scale(length > 0 ? 1 / length : 0);
    const stretch = length - (group.restLength ?? graph.startLengths[link]!);
    let deltaLambda = -stretch / inverseMass;
    if (group.springConstant !== undefined) {
      // This is the paper's damped update of λ, with both sides of the fraction times k dt² so that it holds for k = 0.
      const [stiffness, damping] = [group.springConstant * dt * dt, group.damping * dt];
      const residual = stiffness * stretch + damping * relativeMove.dot(direction) + multipliers[4 * link]!;
      deltaLambda = -residual / (1 + (stiffness + damping) * inverseMass);
    }
    applyImpulse(direction, deltaLambda);
    multipliers[4 * link]! += deltaLambda;

    if (group.innerFriction === 0) return;
    const friction = group.innerFriction * dt;
    const residual = relativeMove.copy(a.displacement).add(b.displacement, -1).scale(friction);
    const at = 4 * link + 1;
    residual.add(scratch.set(multipliers[at]!, multipliers[at + 1]!, multipliers[at + 2]!));
    applyImpulse(residual.scale(-1 / (1 + friction * inverseMass)), 1);
    multipliers[at]! += residual.x;
    multipliers[at + 1]! += residual.y;
    multipliers[at + 2]! += residual.z;
  }

  /** Applies the force −k A |u·N| (u·N) N to a face. The signed factor u·N is implicit, so that the force cannot overshoot. */
  private applyAirDrag(corners: readonly number[], { airDrag, wind }: SolverParameters, dt: number): void {
    if (
      this.holds &&
      !isWhole(
        [0, 1, 3, 2].map((at) => corners[at]!),
        this.holds,
      )
    )
      return;
    const [topLeft, topRight, bottomLeft, bottomRight] = corners.map((index) => this.particles[index]!);
    const normal = separation(topLeft!, bottomRight!, span).cross(
      separation(bottomLeft!, topRight!, otherSpan),
    );
    const area = normal.length() / 2;
    if (!(area > 0)) return;
    normal.scale(1 / (2 * area));

    let meanInverseMass = 0;
    scratch.copy(wind).scale(-1);
    for (const index of corners) {
      scratch.add(this.particles[index]!.displacement, 1 / (4 * dt));
      meanInverseMass += this.inverseMasses[index]! / 4;
    }
    const speed = scratch.dot(normal);
    const resistance = (airDrag * area * Math.abs(speed)) / 4;
    const force = (-resistance * speed) / (1 + resistance * meanInverseMass * dt);
    for (const index of corners) {
      const inverseMass = this.inverseMasses[index]!;
      if (inverseMass > 0) this.particles[index]!.displacement.add(normal, inverseMass * force * dt * dt);
    }
  }
}
