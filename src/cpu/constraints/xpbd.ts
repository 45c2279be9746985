import type { LinkGroup } from '../../scene/constraints/index.ts';
import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';

/** What a body's links and faces are made of. */
export interface Fabric {
  kinds: LinkGroup[];
  /** kg/m³ */
  airDrag: number;
  wind: Vec3;
}

const span = new Vec3();
const slip = new Vec3();
const otherSpan = new Vec3();
const drift = new Vec3();

/** From one particle to another after the step as it stands, without losing the displacements' digits. */
function between(from: Particle, to: Particle, result: Vec3): Vec3 {
  slip.copy(to.displacement).add(from.displacement, -1);
  return result.copy(to.position).add(from.position, -1).add(slip);
}

/** XPBD (Macklin, Müller and Chentanez 2016) for one piece. It corrects the particles' displacements. */
export class LinkSolver {
  /** 1/kg; 0 for a particle that links cannot move. */
  readonly inverseMasses: Float64Array;
  private readonly particles: readonly Particle[];
  private readonly network: ConstraintGraph;
  /** For each link, λ and then the friction's impulse × dt, in kg m, so far in this step. */
  private readonly multipliers: Float64Array;

  constructor(particles: readonly Particle[], network: ConstraintGraph) {
    this.particles = particles;
    this.network = network;
    this.inverseMasses = new Float64Array(particles.length);
    this.multipliers = new Float64Array(4 * network.count);
  }

  solve(fabric: Fabric, dt: number, iterations: number): void {
    this.multipliers.fill(0);
    for (let iteration = 0; iteration < iterations; iteration++) {
      for (const { firstLink, links, faces = [], repeats = [] } of this.network.stages) {
        if (iteration === 0 && fabric.airDrag > 0)
          for (let at = 0; at < faces.length; at += 4) this.blowOn(faces.slice(at, at + 4), fabric, dt);
        for (let link = firstLink; link < firstLink + links; link++) this.solveLink(link, fabric, dt);
        for (const link of repeats) this.solveLink(link, fabric, dt);
      }
    }
  }

  private solveLink(link: number, { kinds }: Fabric, dt: number): void {
    const { network, multipliers, inverseMasses } = this;
    const kind = kinds[network.groups[link]!]!;
    const [first, second] = [network.ends[2 * link]!, network.ends[2 * link + 1]!];
    const [one, other] = [this.particles[first]!, this.particles[second]!];
    const [oneWeight, otherWeight] = [inverseMasses[first]!, inverseMasses[second]!];
    const weight = oneWeight + otherWeight;
    if (weight === 0) return;
    const push = (direction: Vec3, impulse: number): void => {
      if (oneWeight > 0) one.displacement.add(direction, oneWeight * impulse);
      if (otherWeight > 0) other.displacement.add(direction, -otherWeight * impulse);
    };

    const length = between(other, one, span).length();
    const direction = span.scale(length > 0 ? 1 / length : 0);
    const stretch = length - (kind.restLength ?? network.startLengths[link]!);
    let change = -stretch / weight;
    if (kind.springConstant !== undefined) {
      // The paper's update times k dt², which also holds for k = 0.
      const [stiffness, damping] = [kind.springConstant * dt * dt, kind.damping * dt];
      const residual = stiffness * stretch + damping * slip.dot(direction) + multipliers[4 * link]!;
      change = -residual / (1 + (stiffness + damping) * weight);
    }
    push(direction, change);
    multipliers[4 * link]! += change;

    if (kind.innerFriction === 0) return;
    const friction = kind.innerFriction * dt;
    const residual = slip.copy(one.displacement).add(other.displacement, -1).scale(friction);
    const at = 4 * link + 1;
    residual.add(drift.set(multipliers[at]!, multipliers[at + 1]!, multipliers[at + 2]!));
    push(residual.scale(-1 / (1 + friction * weight)), 1);
    multipliers[at]! += residual.x;
    multipliers[at + 1]! += residual.y;
    multipliers[at + 2]! += residual.z;
  }

  /** The force −k A |u·N| (u·N) N, with its second factor taken after the push, so that it cannot overshoot. */
  private blowOn(corners: readonly number[], { airDrag, wind }: Fabric, dt: number): void {
    const [topLeft, topRight, bottomLeft, bottomRight] = corners.map((index) => this.particles[index]!);
    const normal = between(topLeft!, bottomRight!, span).cross(between(bottomLeft!, topRight!, otherSpan));
    const area = normal.length() / 2;
    if (!(area > 0)) return;
    normal.scale(1 / (2 * area));

    let meanWeight = 0;
    drift.copy(wind).scale(-1);
    for (const index of corners) {
      drift.add(this.particles[index]!.displacement, 1 / (4 * dt));
      meanWeight += this.inverseMasses[index]! / 4;
    }
    const speed = drift.dot(normal);
    const resistance = (airDrag * area * Math.abs(speed)) / 4;
    const force = (-resistance * speed) / (1 + resistance * meanWeight * dt);
    for (const index of corners) {
      const weight = this.inverseMasses[index]!;
      if (weight > 0) this.particles[index]!.displacement.add(normal, weight * force * dt * dt);
    }
  }
}
