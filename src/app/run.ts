import type { Vector } from '../scene/fields.ts';
import { LIMITS } from '../scene/limits.ts';
import type { Scene } from '../scene/schema.ts';

/** A change of the physics that took effect while the scene was running. */
export interface RunEdit {
  step: number;
  /** The simulated time, in s. */
  time: number;
  before: Scene;
  after: Scene;
}

/** What has happened since the simulation last started. A restart replaces it, so that late results can be dropped. */
export class Run {
  /** The steps and the simulated time in s, as of the last frame. */
  steps = 0;
  time = 0;
  /** The steps that the Step button has queued for the next frame. */
  queuedSteps = 0;
  /** Frames take no step past this one, where an edit is due. */
  stopAtStep = Infinity;
  /** The run began at a checkpoint. */
  isResumed = false;
  /** The time at which the user last held a particle or an anchor, in s. */
  grabbedAt: number | undefined;
  isHolding = false;
  /** The tether anchors that the user has dragged, by particle id. */
  readonly movedAnchors = new Map<number, Vector>();
  /** They are kept up to one more than a link can replay. */
  readonly edits: RunEdit[] = [];

  /** Why the run is no longer the one that its scene alone would give. */
  get disturbance(): 'checkpoint' | 'grab' | 'edit' | undefined {
    if (this.isResumed) return 'checkpoint';
    if (this.grabbedAt !== undefined) return 'grab';
    return this.edits.length > 0 ? 'edit' : undefined;
  }

  noteEdit(before: Scene, after: Scene): void {
    const last = this.edits.at(-1);
    if (last?.step === this.steps) last.after = after;
    else if (this.edits.length <= LIMITS.linkEdits)
      this.edits.push({ step: this.steps, time: this.time, before, after });
  }
}
