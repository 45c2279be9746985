/** The GPU counts steps in a u32. */
export const MAX_STEPS = 2 ** 32 - 1;

export type ClockState = Pick<Clock, 'steps' | 'epochStep' | 'epochTime'>;

/** Simulated time from a whole count of steps. An epoch begins whenever dt changes. */
export class Clock {
  steps = 0;
  epochStep = 0;
  epochTime = 0;
  dt: number;

  constructor(dt: number, state?: ClockState) {
    Object.assign(this, state);
    this.dt = dt;
  }

  get time(): number {
    return this.timeAt(this.steps);
  }

  /** `step` may have a fraction, for an event within a step. */
  timeAt(step: number): number {
    return this.epochTime + (step - this.epochStep) * this.dt;
  }

  requireStepsInRange(steps: number): void {
    if (Number.isInteger(steps) && steps >= 0 && this.steps + steps <= MAX_STEPS) return;
    throw new RangeError(
      `Cannot take ${steps} steps; allowed: a whole number from 0 to ${MAX_STEPS - this.steps}.`,
    );
  }

  setTimeStep(dt: number): void {
    if (dt === this.dt) return;
    this.epochTime = this.time;
    this.epochStep = this.steps;
    this.dt = dt;
  }
}
