import type { Vector } from '../../scene/fields.ts';
import { isAdaptive } from '../../scene/flights.ts';
import type { Scene } from '../../scene/schema.ts';
import { Clock } from '../../simulation/clock.ts';
import { stepsFor } from '../../simulation/run.ts';
import { Particle } from '../common/particle.ts';
import { Vec3 } from '../common/vector.ts';
import { meanAcceleration } from '../common/verlet.ts';
import { flyAdaptively } from '../step/adaptive/flight.ts';
import { contextAt, takeFreeStep, type StepListener } from '../step/phases.ts';
import { Stepper } from '../step/stepper.ts';

/**
 * Flies a scene's first particle, or the one at an index of a body, for the scene's duration or until it stops, and returns it. An adaptive flight keeps
 * its steps short near `target`.
 */
export function follow(
  scene: Scene,
  onStep?: StepListener,
  target?: Vec3,
  { bodyIndex = 0, index = 0 } = {},
): Particle {
  const [stepper, particle] = [new Stepper(scene), new Particle(scene.seed, bodyIndex, index)];
  stepper.spawn(particle);
  if (isAdaptive(scene)) flyAdaptively(scene, particle, onStep, target);
  else {
    const context = contextAt(stepper, particle, new Clock(scene.dt));
    for (const steps = stepsFor(scene.duration, scene.dt); context.step < steps && !particle.stop;)
      takeFreeStep(context, particle, onStep);
  }
  return particle;
}

/** The flight's position after each of these rising multiples of dt. Within a step the path is a parabola. */
export function positionsAt(scene: Scene, steps: readonly number[]): Vector[] {
  const points: Vector[] = [];
  const [path, bend] = [new Vec3(), new Vec3()];
  const { position } = follow(scene, (from, to, start, end, forces) => {
    for (let time; (time = steps[points.length]! * scene.dt) < end;) {
      const part = (time - start) / (end - start);
      meanAcceleration(path.copy(to).add(from, -1), forces, end - start, bend);
      const { x, y, z } = path
        .scale(part)
        .add(from)
        .add(bend, ((time - start) * (time - end)) / 2);
      points.push([x, y, z]);
    }
  });
  return steps.map((_, at) => points[at] ?? [position.x, position.y, position.z]);
}
