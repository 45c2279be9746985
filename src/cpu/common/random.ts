const UNIT = 2 ** -24;

function mix(words: Uint32Array): void {
  words[0]! += Math.imul(words[1]!, words[3]!);
  words[1]! += Math.imul(words[2]!, words[0]!);
  words[2]! += Math.imul(words[0]!, words[1]!);
  words[3]! += Math.imul(words[1]!, words[2]!);
}

/** Identifies one life of one particle. Its random draws depend on nothing else. */
export interface RandomKey {
  seed: number;
  bodyIndex: number;
  index: number;
  life: number;
}

/**
 * Four uniform numbers in [0, 1), of 24 bits each so that an f32 holds them exactly. `draw` (0 to 15) picks
 * further sets. The hash is pcg4d (Jarzynski and Olano 2020), and is part of scene format 1.
 */
export function uniforms(
  { seed, bodyIndex, index, life }: RandomKey,
  draw: number,
): [number, number, number, number] {
  const words = Uint32Array.of(index, 16 * bodyIndex + draw, life, seed);
  for (let lane = 0; lane < 4; lane++) words[lane] = Math.imul(words[lane]!, 1664525) + 1013904223;
  mix(words);
  for (let lane = 0; lane < 4; lane++) words[lane]! ^= words[lane]! >>> 16;
  mix(words);
  const unit = (lane: number): number => (words[lane]! >>> 8) * UNIT;
  return [unit(0), unit(1), unit(2), unit(3)];
}
