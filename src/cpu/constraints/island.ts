import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import { solverGroupsOf } from '../../scene/constraints/index.ts';
import type { Clock } from '../../simulation/clock.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import type { Particle } from '../common/particle.ts';
import type { ParticleProperties } from '../common/properties.ts';
import { azimuthOf, Vec3 } from '../common/vector.ts';
import { leftFiniteRange } from '../step/events.ts';
import type { Stepper } from '../step/stepper.ts';
import { LinkSolver, type Fabric } from './xpbd.ts';

/** Particles that links may join, and that therefore take each step together. */
export class Island {
  readonly particles: readonly Particle[];
  readonly graph: ConstraintGraph;
  /** Any others are left to the stepper. */
  private readonly linked: readonly Particle[];
  private readonly firstIndex: number;
  private readonly solver: LinkSolver;

  constructor(particles: readonly Particle[], network: ConstraintGraph) {
    this.particles = particles;
    this.graph = network;
    this.linked = particles.filter(({ linked }) => linked);
    this.firstIndex = particles[0]!.index;
    this.solver = new LinkSolver(particles, network);
  }

  /** Takes `steps` steps from the clock's present, which the caller then moves on. */
  advance(stepper: Stepper, clock: Clock, steps: number): void {
    const { bodies, forces, dt, iterations } = stepper.scene;
    const body = bodies[this.linked[0]!.bodyIndex]!;
    const matter = stepper.propertiesOf(this.linked[0]!);
    const fabric: Fabric = {
      kinds: solverGroupsOf(body),
      airDrag: body.type === 'cloth' ? body.airDrag : 0,
      wind: new Vec3(...(forces.drag?.wind ?? [])),
    };
    for (let step = clock.steps; step < clock.steps + steps; step++) {
      stepper.forces.time = clock.timeAt(step);
      for (const particle of this.linked) {
        const { index, held, stop } = particle;
        matter.become(particle);
        this.solver.inverseMasses[index - this.firstIndex] = held || stop ? 0 : 1 / matter.mass;
        if (!stop) predict(stepper, matter, particle, step);
      }
      this.solver.solve(fabric, dt, iterations);
      for (const particle of this.linked)
        if (!particle.stop) complete(stepper, matter.become(particle), particle, clock, step);
    }
  }
}

/** The displacement that the particle would have without links and colliders. */
function predict({ lookout }: Stepper, matter: ParticleProperties, particle: Particle, step: number): void {
  const { position, displacement, held, goal } = particle;
  if (!held) matter.advance(displacement, matter.fieldAfterStep(position, displacement, lookout.from));
  else if (!goal) displacement.set(0, 0, 0);
  else
    displacement
      .copy(goal.position)
      .add(position, -1)
      .scale(1 / Math.max(goal.arrival - step, 1));
}

function complete(
  stepper: Stepper,
  matter: ParticleProperties,
  particle: Particle,
  clock: Clock,
  step: number,
): void {
  const { lookout, forces, solids, scene } = stepper;
  const { position, displacement, held } = particle;
  const awaitsFate = scene.fates !== undefined && particle.fate === FLYING && !held;
  const azimuthBefore = azimuthOf(position);
  forces.time = clock.timeAt(step);
  if (awaitsFate || particle.roll || scene.colliders.length > 0) forces.sample(position, lookout.from);

  lookout.unhindered.copy(displacement);
  const contact = held
    ? solids.withoutContact(displacement)
    : solids.resolve(position, displacement, matter.radius, lookout.from.acceleration, scene.dt);
  particle.follow(contact);
  particle.roll?.advance(
    contact.touched ? contact.normal : lookout.from.contactNormal(),
    contact.shift,
    matter.radius,
    scene.dt,
  );
  particle.solved = true;
  forces.time = clock.timeAt(step + 1);

  if (awaitsFate) matter.fieldAfterStep(position, displacement, lookout.to);
  const event = leftFiniteRange(position) ?? (awaitsFate ? lookout.findFate(matter, contact) : undefined);
  if (event) particle.recordFate(event, azimuthBefore, clock, step);
  else if (particle.fate === FLYING) particle.extendRecords(azimuthBefore, position);
  if (event?.fate === INVALID) particle.park(step + 1);
}
