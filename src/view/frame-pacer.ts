/** The most real time that one frame catches up on after a stall or a hidden tab, in s. */
const MAX_CATCH_UP_SECONDS = 0.25;
/** A frame that takes longer than this, in s, lowers the work budget. */
const SLOW_FRAME_SECONDS = 1 / 25;

export interface PacingOptions {
  dt: number;
  playbackSpeed: number;
  /** The work of one step: the particle count, weighted by what each particle costs. */
  stepCost: number;
}

/**
 * A fixed-timestep accumulator. It turns real time into whole steps of the scene's dt, so that the frame rate cannot
 * change a trajectory.
 */
export class FramePacer {
  private readonly minWork: number;
  /** The particle-steps that one frame may take. If the scene needs more, playback slows and the frame rate holds. */
  private workBudget: number;
  private accumulator = 0;

  constructor(minWork: number) {
    this.minWork = minWork;
    this.workBudget = minWork;
  }

  stepsAfter(elapsedSeconds: number, { dt, playbackSpeed, stepCost }: PacingOptions): number {
    this.accumulator += (Math.min(Math.max(elapsedSeconds, 0), MAX_CATCH_UP_SECONDS) * playbackSpeed) / dt;
    const wanted = Math.floor(this.accumulator);
    // A step has a minimum cost, because a very small scene leaves most of the GPU idle and runs no faster.
    const affordable = Math.max(1, Math.floor(this.workBudget / Math.max(stepCost, this.minWork / 4096)));
    this.accumulator = this.accumulator % 1 || 0;

    if (elapsedSeconds > SLOW_FRAME_SECONDS) this.workBudget = Math.max(this.minWork, 0.8 * this.workBudget);
    else if (wanted > affordable) this.workBudget *= 1.05;
    return Math.min(wanted, affordable);
  }
}
