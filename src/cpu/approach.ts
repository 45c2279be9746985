import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import { Clock } from '../simulation/clock.ts';
import type { Approach } from '../simulation/flights.ts';
import { stepsFor } from '../simulation/run.ts';
import { Particle } from './particle.ts';
import { Stepper } from './step.ts';
import { Vec3 } from './vector.ts';

/** Flies a scene's first particle for the scene's duration, or until it stops. `look` gets every step's two ends. */
export function follow(scene: Scene, look: (from: Vec3, to: Vec3, step: number) => void): void {
  const [stepper, particle, clock] = [
    new Stepper(scene),
    new Particle(scene.seed, 0, 0),
    new Clock(scene.dt),
  ];
  const from = new Vec3();
  stepper.launch(particle);
  for (
    const steps = stepsFor(scene.duration, scene.dt);
    clock.steps < steps && !particle.stop;
    clock.steps++
  ) {
    from.copy(particle.position);
    stepper.advance(particle, clock, 1);
    look(from, particle.position, clock.steps);
  }
}

/** Between two steps a flight counts as straight. */
export function closestApproach(scene: Scene, target: Vector): Approach {
  const [aim, way, path] = [new Vec3(...target), new Vec3(), new Vec3()];
  let best: Approach = { miss: Infinity, time: 0 };
  follow(scene, (from, to, step) => {
    path.copy(to).add(from, -1);
    const share = Math.min(Math.max(way.copy(aim).add(from, -1).dot(path) / path.dot(path), 0), 1) || 0;
    const miss = way.add(path, -share).length();
    if (miss < best.miss) best = { miss, time: (step + share) * scene.dt };
  });
  return best;
}
