// Identifies one life of one particle. Its random draws depend on nothing else.
struct RandomKey {
  seed: u32,
  bodyIndex: u32,
  index: u32,
  life: u32,
}

fn scramble(words: vec4u) -> vec4u {
  let x = words.x + words.y * words.w;
  let y = words.y + words.z * x;
  let z = words.z + x * y;
  return vec4u(x, y, z, words.w + y * z);
}

// Four uniform numbers in [0, 1), bit for bit those of the CPU. `draw` (0 to 15) picks further sets.
// The hash is pcg4d (Jarzynski and Olano 2020).
fn uniforms(key: RandomKey, draw: u32) -> vec4f {
  let counter = vec4u(key.index, 16u * key.bodyIndex + draw, key.life, key.seed);
  let once = scramble(counter * 1664525u + 1013904223u);
  let twice = scramble(once ^ (once >> vec4u(16u)));
  return vec4f(twice >> vec4u(8u)) * (1.0 / 16777216.0);
}
