// Finds the instant within a step at which a formula changed. shaders/formulas/path.wgsl is the GPU's twin.
import { Vec3 } from '../common/vector.ts';
import type { ObservedState } from './evaluate.ts';

const BISECTIONS = 48;

/** The state at a part of the way from one state to another, along a parabola. */
function stateAt(start: ObservedState, end: ObservedState, part: number): ObservedState {
  const duration = end.time - start.time;
  const gained = new Vec3().copy(end.velocity).add(start.velocity, -1);
  return {
    position: new Vec3()
      .add(start.position, 1 - part)
      .add(end.position, part)
      .add(gained, (part * (part - 1) * duration) / 2),
    velocity: new Vec3().copy(start.velocity).add(gained, part),
    energy: start.energy + part * (end.energy - start.energy),
    time: start.time + part * duration,
  };
}

/** The state in which `holds` came true. It must be true at the end. */
export function bisect(
  start: ObservedState,
  end: ObservedState,
  holds: (state: ObservedState) => boolean,
): ObservedState {
  let [part, found] = [1, end];
  for (let width = 1 / 2; width > 2 ** -BISECTIONS; width /= 2) {
    const state = stateAt(start, end, part - width);
    if (holds(state)) [part, found] = [part - width, state];
  }
  return found;
}
