// Each thread finds the best of its share of a partition's particles, or anchors, for the pointer to grab.
import constants::PICKERS;
import package::common::particle::{PositionStatus, INVALID, FATE_BITS, STOPPED, HELD};

override ANCHORS = false;

// `pickScore` in src/render/picking.ts says what these mean.
struct Pointer {
  viewProjection: mat4x4f,
  place: vec2f,
  inverseReach: vec2f,
  depthCost: f32,
  pinBonus: f32,
}

struct Candidate {
  position: vec3f,
  score: f32,
  // 0 for none.
  slotPlusOne: u32,
}

@group(0) @binding(0) var<uniform> pointer: Pointer;
// An anchor has its position in the same place.
@group(0) @binding(1) var<storage, read> positions: array<PositionStatus>;
@group(1) @binding(0) var<storage, read_write> candidates: array<Candidate>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  var best: Candidate;
  for (var slot = thread.x; slot < arrayLength(&positions); slot += PICKERS) {
    let position = positions[slot].position;
    let status = select(positions[slot].status, 0u, ANCHORS);
    let clip = pointer.viewProjection * vec4f(position, 1.0);
    let miss = length((clip.xy / clip.w - pointer.place) * pointer.inverseReach);
    let movable = ((status & FATE_BITS) != INVALID) & ((status & (STOPPED | HELD)) != STOPPED);
    if (!movable | !(clip.w > 0.0) | !(miss < 1.0)) { continue; }
    let score = miss + pointer.depthCost * log2(clip.w) - select(0.0, pointer.pinBonus, (status & HELD) != 0u);
    if ((best.slotPlusOne == 0u) | (score < best.score)) { best = Candidate(position, score, slot + 1u); }
  }
  candidates[thread.x] = best;
}
