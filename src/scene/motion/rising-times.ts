import type * as z from 'zod';

/** A refinement for a list of keyframes. */
export function requireRisingTimes(keyframes: readonly { time: number }[], context: z.RefinementCtx): void {
  const index = keyframes.findIndex(({ time }, at) => at > 0 && time <= keyframes[at - 1]!.time);
  if (index < 0) return;
  const message = `found ${keyframes[index]!.time}; allowed: a time after the last keyframe's, ${keyframes[index - 1]!.time}`;
  context.addIssue({ code: 'custom', path: [index, 'time'], message });
}
