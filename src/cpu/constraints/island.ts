import { cached } from '../../core/cache.ts';
import { inverseMassOf, massOf, topologyOf } from '../../scene/bodies/index.ts';
import { linkTestOf, type LinkTest } from '../../scene/constraints/breakage.ts';
import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import { forestGraphOf } from '../../scene/constraints/direct/forest-graph.ts';
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import { windOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Clock } from '../../simulation/clock.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { advance, lookAhead } from '../step/phases.ts';
import type { Stepper } from '../step/stepper.ts';
import { DirectSolver } from './direct/solver.ts';
import { applySurfaceAir } from './surface-air.ts';
import { tear } from './tear.ts';
import { XpbdSolver } from './xpbd.ts';

/** Particles that links may join, and that therefore take each step together. */
export class Island {
  readonly particles: readonly Particle[];
  /** It is undefined unless links can break. */
  readonly holds: LinkTest | undefined;
  /** A listed body may also have free particles, which step by themselves. */
  private readonly linked: readonly Particle[];
  private readonly topology: Topology;
  private readonly solver: XpbdSolver | DirectSolver;

  constructor(particles: readonly Particle[], topology: Topology, { linkSolver }: Scene) {
    const { length } = particles;
    this.particles = particles;
    this.topology = topology;
    this.linked = particles.filter(({ linked }) => linked);
    if (canBreak(topology)) this.holds = linkTestOf(topology, (at) => particles[at]!.brokenLinks);
    if (linkSolver !== 'direct') {
      this.solver = new XpbdSolver(particles, this.graph, this.holds);
      return;
    }
    this.solver = new DirectSolver(particles, forestGraphOf(topology, length), this.holds);
    for (const particle of this.linked) [particle.lastDisplacement, particle.kick] = [new Vec3(), new Vec3()];
  }

  /** Every link, in the iterative solver's order. */
  get graph(): ConstraintGraph {
    const { topology, particles } = this;
    return cached(topology, `graph of ${particles.length}`, () => topology.constraintGraph(particles.length));
  }

  /** Takes `steps` steps from the clock's present, which the caller then moves on. */
  advance(stepper: Stepper, clock: Clock, steps: number): void {
    advance(stepper, this.linked, clock, steps, this.solverFor(stepper.scene, clock));
    if (steps > 0) this.breakLinks(stepper.scene);
  }

  /** Breaks the links that a step has left stretched too far. */
  breakLinks({ bodies }: Scene): void {
    if (this.holds) tear(this.particles, topologyOf(bodies[this.particles[0]!.bodyIndex]!)!, this.graph);
  }

  /** Finds each particle's `kick` for the coming step, if the solver is the direct one. */
  lookAhead(stepper: Stepper, clock: Clock): void {
    if (this.solver instanceof DirectSolver)
      lookAhead(stepper, this.linked, clock, this.solverFor(stepper.scene, clock));
  }

  private solverFor(scene: Scene, clock: Clock): (step: number) => void {
    const { bodies, forces, dt, iterations } = scene;
    const { particles, solver } = this;
    const body = bodies[particles[0]!.bodyIndex]!;
    const topology = topologyOf(body)!;
    const [wind, inverseMass] = [new Vec3(...windOf(forces)), inverseMassOf(body)];
    const parameters = { groups: topology.solverGroups, airDrag: topology.sheet?.airDrag ?? 0, wind };
    const massUnit = solver instanceof DirectSolver ? 1 / inverseMass : 1;
    return (step) => {
      // The particles are still where the last step left them.
      if (step > clock.steps) this.breakLinks(scene);
      for (let at = 0; at < particles.length; at++) {
        const { held, stop, index } = particles[at]!;
        solver.inverseMasses[at] = held || stop ? 0 : massUnit / massOf(body, index);
      }
      const kick = { dt, inverseMass, isHalf: solver instanceof DirectSolver && step === clock.epochStep };
      if (topology.surface?.airDrag) applySurfaceAir(particles, topology, wind, kick, this.holds);
      if (solver instanceof XpbdSolver) solver.solve(parameters, dt, iterations);
      else solver.solve(topology, wind, kick, iterations);
    };
  }
}
