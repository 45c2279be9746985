import { massOf, topologyOf } from '../../scene/bodies/index.ts';
import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import { windOf } from '../../scene/forces/index.ts';
import type { Clock } from '../../simulation/clock.ts';
import type { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { advance } from '../step/phases.ts';
import type { Stepper } from '../step/stepper.ts';
import { XpbdSolver } from './xpbd.ts';

/** Particles that links may join, and that therefore take each step together. */
export class Island {
  readonly particles: readonly Particle[];
  readonly graph: ConstraintGraph;
  /** A listed body may also have free particles, which step by themselves. */
  private readonly linked: readonly Particle[];
  private readonly solver: XpbdSolver;

  constructor(particles: readonly Particle[], graph: ConstraintGraph) {
    this.particles = particles;
    this.graph = graph;
    this.linked = particles.filter(({ linked }) => linked);
    this.solver = new XpbdSolver(particles, graph);
  }

  /** Takes `steps` steps from the clock's present, which the caller then moves on. */
  advance(stepper: Stepper, clock: Clock, steps: number): void {
    const { particles, solver } = this;
    const { bodies, forces, dt, iterations } = stepper.scene;
    const body = bodies[particles[0]!.bodyIndex]!;
    const { solverGroups: groups, sheet } = topologyOf(body)!;
    const parameters = { groups, airDrag: sheet?.airDrag ?? 0, wind: new Vec3(...windOf(forces)) };
    advance(stepper, this.linked, clock, steps, () => {
      for (let at = 0; at < particles.length; at++) {
        const { held, stop, index } = particles[at]!;
        solver.inverseMasses[at] = held || stop ? 0 : 1 / massOf(body, index);
      }
      solver.solve(parameters, dt, iterations);
    });
  }
}
