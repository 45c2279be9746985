const COLOURS_PER_ROUND = 32;
/** A particle with many links needs a colour for each, and every colour costs a stage, so colours are capped. */
export const MAX_COLOURS = 8 * COLOURS_PER_ROUND;

/**
 * Gives each link the lowest colour that neither of its ends has yet, in linear time. The links that are left
 * without one get MAX_COLOURS, and are solved serially. `ends` holds two particles for each link.
 */
export function colourLinks(ends: Uint32Array, particles: number): Uint16Array {
  const colours = new Uint16Array(ends.length / 2).fill(MAX_COLOURS);
  let left = colours.length;
  for (let base = 0; base < MAX_COLOURS && left > 0; base += COLOURS_PER_ROUND) {
    const taken = new Int32Array(particles);
    for (let link = 0; link < colours.length; link++) {
      if (colours[link] !== MAX_COLOURS) continue;
      const one = ends[2 * link]!;
      const other = ends[2 * link + 1]!;
      const free = ~(taken[one]! | taken[other]!);
      if (free === 0) continue;
      const lowest = free & -free;
      taken[one]! |= lowest;
      taken[other]! |= lowest;
      colours[link] = base + 31 - Math.clz32(lowest);
      left--;
    }
  }
  return colours;
}
