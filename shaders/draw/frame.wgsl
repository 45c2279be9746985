// One matrix for each pair of channels, one column for each colour, with w = 1.
// Colours are linear, with a gamma of 2 to and from the screen.
struct Colours {
  first: mat2x4f,
  second: mat2x4f,
  third: mat2x4f,
}

// What every drawing pass knows.
struct Frame {
  // Reversed depth: 1 at the near plane, 0 infinitely far.
  viewProjection: mat4x4f,
  eye: vec3f,
  stripRadius: f32,
  // Toward what lights the solids.
  keyLight: vec3f,
  stripHalfWidth: f32,
  // Of a particle's dot and of a link's line, in pixels.
  dotRadius: f32,
  lineRadius: f32,
  // What one particle adds at its centre.
  weight: f32,
  // The share of the counts that the last frame hands on to this one.
  trailShare: f32,
  size: vec2u,
  // A tile of a larger picture begins at this pixel of it, and shares a margin with its neighbours. Both are whole cells.
  origin: vec2i,
  margin: i32,
  // Of the solids' lines, which are a pixel wide on a screen.
  magnification: f32,
  // Of the whole picture.
  cells: vec2u,
  // The pixels that the strip, colliders and cloth can cover: from the top left, up to but not including the end.
  solidCorner: vec2i,
  solidEnd: vec2i,
  cellSize: u32,
  // Pixels from one row of the finished picture to the next.
  rowPitch: u32,
  inverseTopSpeed: f32, // s/m
  inverseTopStrain: f32,
  exposureGain: f32,
  // How far the automatic exposure moves toward its goal in this frame, 0 to 1.
  adaptation: f32,
  colours: Colours,
}

@group(0) @binding(0) var<uniform> frame: Frame;
