/** After a hidden tab or a stall, no more real time than this is made up, in s. */
const MOST_CATCH_UP = 0.25;
/** Frames quicker than this, in s, can afford more steps. */
const SLOW_FRAME = 1 / 25;

export interface Pace {
  dt: number;
  playbackSpeed: number;
  /** Of particles, weighted by what a step of each costs. */
  count: number;
}

/** Turns real time into whole steps of the scene's own dt, so that no display can change a trajectory. */
export class Pacer {
  private readonly leastWork: number;
  /** The particle-steps that a frame may take. When it runs short, playback slows and the page stays fluid. */
  private work: number;
  private stepsOwed = 0;

  constructor(leastWork: number) {
    this.leastWork = leastWork;
    this.work = leastWork;
  }

  stepsAfter(elapsedSeconds: number, { dt, playbackSpeed, count }: Pace): number {
    this.stepsOwed += (Math.min(Math.max(elapsedSeconds, 0), MOST_CATCH_UP) * playbackSpeed) / dt;
    const wanted = Math.floor(this.stepsOwed);
    // Fewer particles than this leave most of an adapter idle, and take no less time.
    const affordable = Math.max(1, Math.floor(this.work / Math.max(count, this.leastWork / 4096)));
    this.stepsOwed = this.stepsOwed % 1 || 0;

    if (elapsedSeconds > SLOW_FRAME) this.work = Math.max(this.leastWork, 0.8 * this.work);
    else if (wanted > affordable) this.work *= 1.05;
    return Math.min(wanted, affordable);
  }
}
