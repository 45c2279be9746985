// The uniform that every drawing pass reads. src/render/gpu/renderer.ts writes it once a frame.
//
// A channel is one colour of the legend. The count buffer holds, for each pixel and channel, the sum of the weights
// that particles and lines have splatted there. A cell is a square of pixels, and one texel of the bloom.

// The channels' colours: a matrix for each pair of channels, and a column for each colour, with w = 1.
// They are linear. All passes convert to and from the screen's colours with a gamma of 2.
struct ChannelColours {
  first: mat2x4f,
  second: mat2x4f,
  third: mat2x4f,
}

struct Frame {
  // Depth is reversed: 1 at the near plane, and 0 at infinity.
  viewProjection: mat4x4f,
  eye: vec3f, // m
  stripRadius: f32, // m
  // The unit vector toward the light that shades the solids.
  keyLight: vec3f,
  stripHalfWidth: f32, // m
  // It is 0 unless the strip is solid.
  stripHalfThickness: f32, // m
  // The radius of a particle's dot and half the width of a link's line, in pixels.
  dotRadius: f32,
  lineRadius: f32,
  // The count that one particle adds at its centre. Counts are fixed-point numbers, and this is their unit.
  weight: f32,
  // The fraction of the last frame's counts that this frame keeps as trails.
  trailDecay: f32,
  // A number in [0, 1) that changes with each frame, and is added to a faded count before it is rounded down.
  trailDither: f32,
  // The render target's size in pixels.
  size: vec2u,
  // Where the target is a tile of a larger picture: its first pixel in that picture, and the width of the border
  // that overlaps its neighbours. Both are multiples of the cell size.
  origin: vec2i,
  margin: i32,
  // The factor by which a large picture widens the solids' grid lines, which are one pixel wide on a screen.
  magnification: f32,
  // The number of cells across and down the whole picture, even when the target is a tile.
  cells: vec2u,
  // The bounding rectangle of the solids, in pixels. The maximum is exclusive.
  solidsMin: vec2i,
  solidsMax: vec2i,
  // The side of a cell in pixels.
  cellSize: u32,
  // The pixels from the start of one row of the output buffer to the next.
  rowPitch: u32,
  inverseTopSpeed: f32, // s/m
  inverseTopStrain: f32,
  // The user's factor on top of the auto exposure.
  exposureCompensation: f32,
  // The fraction of the way to its target that the auto exposure moves in this frame.
  adaptation: f32,
  colours: ChannelColours,
}

@group(0) @binding(0) var<uniform> frame: Frame;
