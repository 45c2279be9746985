// Chooses the steps of an adaptive flight, by the rules in docs/model.md. shaders/step/adaptive/ has the GPU's twin.
import { eventsOf } from '../../../scene/fates.ts';
import { STEP_RULES, STEPS_PER_CHOICE } from '../../../scene/flights.ts';
import { TRAPEZOIDAL_DRAG } from '../../../scene/forces/drag.ts';
import type { ForceSample } from '../../common/force.ts';
import { StepLimit, type Heading } from '../../common/step-limit.ts';
import type { Vec3 } from '../../common/vector.ts';
import type { ParticleProperties } from '../properties.ts';
import type { Stepper } from '../stepper.ts';

const { MAX_STEP_LENGTH, DRAG_RATE_WEIGHT, APPROACH_FRACTION, FINAL_APPROACH, CENTRING_SLACK } = STEP_RULES;

export interface StepChoice {
  /** In s. */
  length: number;
  /** The number of such steps to take. */
  count: number;
}

export class StepChooser {
  private readonly stepper: Stepper;
  private readonly properties: ParticleProperties;
  private readonly target: Vec3 | undefined;
  private readonly limit = new StepLimit();
  /** The step that the smooth field allowed at the last choice, and the time that its steps took, in s. */
  private lastAllowed: number | undefined;
  private lastSpan = Infinity;

  /** `target` is a point whose distance is measured, as the origin's is. */
  constructor(stepper: Stepper, properties: ParticleProperties, target?: Vec3) {
    this.stepper = stepper;
    this.properties = properties;
    this.target = target;
  }

  /** No close pass gets a step under `shortest`, and the flight ends in `timeLeft`. Both are in s. */
  choose(forces: ForceSample, heading: Heading, shortest: number, timeLeft: number): StepChoice {
    const { dt, flights, fates } = this.stepper.scene;
    const { accuracy } = flights!;
    const { rateSquared, timeToJump } = this.limitAhead(forces, heading);
    const passRateSquared =
      forces.fieldRate + heading.velocity.dot(heading.velocity) * forces.inverseRangeSquared;
    const crossing = Math.max(shortest, Math.min(dt, accuracy / Math.sqrt(passRateSquared)));
    const smooth = accuracy / Math.sqrt(passRateSquared + rateSquared);
    const allowed = Math.max(crossing, Math.min(smooth, MAX_STEP_LENGTH * dt));
    const slope = (allowed - (this.lastAllowed ?? allowed)) / this.lastSpan;
    const growth = Math.max(-accuracy, Math.min(slope / 2, accuracy));
    const lengthOf = (count: number): number => allowed * (1 + count * growth);

    const ahead = timeToJump - crossing / 2;
    const approach = Math.max(APPROACH_FRACTION * ahead, Math.min(ahead, FINAL_APPROACH * crossing));
    const crosses = ahead < CENTRING_SLACK * crossing || forces.dragRate * dt > TRAPEZOIDAL_DRAG;
    const room = Math.min(crosses ? crossing : approach, timeLeft);
    const repeats =
      !crosses &&
      STEPS_PER_CHOICE * lengthOf(STEPS_PER_CHOICE) <= room &&
      forces.position.length() < fates!.escapeRadius;
    const count = repeats ? STEPS_PER_CHOICE : 1;
    const length = Math.min(lengthOf(count), room);
    this.lastAllowed = allowed;
    this.lastSpan = count * length;
    return { length, count };
  }

  private limitAhead(sample: ForceSample, heading: Heading): StepLimit {
    const { forces, colliders, scene } = this.stepper;
    const { restraints, mass, radius } = this.properties;
    const { position, dragRate, quadraticDrag } = sample;
    const { velocity, acceleration } = heading;
    const limit = this.limit.reset();
    const range = Math.min(position.length(), this.target?.distanceTo(position) ?? Infinity);
    limit.rateSquared =
      (acceleration > 0 ? acceleration / range : 0) +
      (DRAG_RATE_WEIGHT * dragRate) ** 2 +
      quadraticDrag * acceleration +
      restraints.elasticity / mass;
    limit.jumpAtSphere(position, scene.fates!.escapeRadius, velocity, acceleration);
    // An event's condition may come true anywhere.
    if (eventsOf(scene).length > 0) limit.jumpIn(0);
    forces.stepLimit(limit, sample, heading);
    colliders.stepLimit(limit, position, radius, heading);
    return limit;
  }
}
