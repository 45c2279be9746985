// The bind group that every simulation kernel shares. One dispatch covers part of one partition of one body.
import package::common::particle::{Place, Motion, Record, Anchor, Material};
import package::scene::Forces;

struct World {
  dt: f32, // s
  escapeRadiusSquared: f32, // m²
  // A particle is unbound above this energy in m²/s²: 0, or out of reach where nothing can escape.
  escapeEnergy: f32,
  seed: u32,
  // The step and time at which dt last changed.
  epochStep: u32,
  epochTime: f32,
  // The scene's duration in steps, for flights alone.
  lastStep: u32,
  // What a fan of shots is measured against, in m.
  aimedAt: vec3f,
  @align(16) forces: Forces,
}

struct Batch {
  material: Material,
  @align(16) firstSlot: u32,
  count: u32,
  firstStep: u32,
  steps: u32,
  bodyIndex: u32,
  // The index within the body of the partition's slot 0.
  firstIndex: u32,
  newDt: f32, // s; for retime alone
  // For grip alone: the place to hold a particle at, or the velocity to release it with.
  aim: vec3f,
  releases: u32,
}

@group(0) @binding(0) var<uniform> sharedWorld: World;
@group(0) @binding(1) var<uniform> batch: Batch;
@group(0) @binding(2) var<storage, read_write> places: array<Place>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> records: array<Record>;
// Bindings 5 and 6 belong to the body (bodies/), and 7 to the colliders (contact.wgsl).
@group(0) @binding(8) var<storage, read_write> anchors: array<Anchor>;

// The world after this many steps, for the forces that change with time.
fn atStep(world: World, stepsTaken: u32) -> World {
  @if(timed) {
    var timed = world;
    timed.forces.steps = stepsTaken - world.epochStep;
    return timed;
  }
  @else return world;
}
