const COLOURS_PER_ROUND = 32;
/** A hub needs a colour for each of its links, and every colour costs a pass. */
export const MOST_COLOURS = 8 * COLOURS_PER_ROUND;

/**
 * Gives each link the lowest colour that neither of its ends has yet, in linear time. A link that would need
 * more than MOST_COLOURS gets that number. `ends` holds two particles for each link.
 */
export function colourLinks(ends: Uint32Array, particles: number): Uint16Array {
  const colours = new Uint16Array(ends.length / 2).fill(MOST_COLOURS);
  let left = colours.length;
  for (let base = 0; base < MOST_COLOURS && left > 0; base += COLOURS_PER_ROUND) {
    const taken = new Int32Array(particles);
    for (let link = 0; link < colours.length; link++) {
      if (colours[link] !== MOST_COLOURS) continue;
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
