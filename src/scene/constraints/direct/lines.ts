// Ropes, and the rows and columns of a cloth, are lines: evenly spaced slots, each linked to the next.
import { Forest, NO_PARENT, type ForestGraph } from './forest.ts';
import { MAX_WINDOW } from './limits.ts';

/** The parallel lines of one island. */
export interface Lines {
  count: number;
  /** The slots from the start of one line to that of the next. */
  spacing: number;
  /** The particles in each line. */
  length: number;
  /** The slots from one particle of a line to the next. */
  stride: number;
  /** The link group. A link's index is the slot of its first end × the island's number of groups of lines + this. */
  group: number;
}

/** Pieces of lines that share no particle. Each line has `windows` of them, end to end from the particle `firstParticle` on. */
export interface LineStage extends Lines {
  firstParticle: number;
  windows: number;
}

/** A line longer than a window takes a second stage, whose windows are centred on the joints between those of the first. */
export function lineStages(families: readonly Lines[]): LineStage[] {
  return families.flatMap((lines) => {
    const windows = Math.ceil(lines.length / MAX_WINDOW);
    const first = { ...lines, firstParticle: 0, windows };
    return windows > 1 ? [first, { ...lines, firstParticle: MAX_WINDOW / 2, windows: windows - 1 }] : [first];
  });
}

/** Spells out the stages for an island of this many particles, which may end within a line. */
export function lineForests(families: readonly Lines[], particles: number): ForestGraph {
  const sweep = lineStages(families).map(
    ({ count, spacing, length, stride, group, firstParticle, windows }) => {
      const forest = new Forest();
      for (let line = 0; line < count; line++) {
        for (let window = 0; window < windows; window++) {
          const first = firstParticle + window * MAX_WINDOW;
          const size = Math.min(MAX_WINDOW, Math.min(length, particles) - first);
          for (let node = 0; node < size; node++) {
            const slot = line * spacing + (first + node) * stride;
            forest.add(slot, node + 1 < size ? node + 1 : NO_PARENT, slot * families.length + group);
          }
        }
      }
      return forest;
    },
  );
  return {
    sweep,
    linkLimit: particles * families.length,
    groupOf: (link) => link % families.length,
    startLengths: [],
  };
}
