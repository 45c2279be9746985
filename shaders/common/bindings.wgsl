// Bind group 0, which every simulation kernel shares. It holds one partition: the particles of one body, or as many
// of them as fit a buffer. A slot is an index into its arrays.
import package::common::particle::{PositionStatus, Motion, Record, Anchor, Material};
import package::generated::forces::Forces;

// The scene's numbers.
struct World {
  dt: f32, // s
  escapeRadiusSquared: f32, // m²
  // A particle is unbound above this energy, in m²/s². It is 0, or out of reach where nothing can escape.
  escapeEnergy: f32,
  seed: u32,
  // The step count and the time in s at which dt last changed.
  epochStep: u32,
  epochTime: f32,
  // It is always 0, for the barrier of compensated.wgsl.
  opaqueZero: u32,
  // The scene's flights.accuracy.
  stepAccuracy: f32,
  @if(events) @align(16) events: package::generated::events::Parameters,
  @align(16) forces: Forces,
}

// What a kernel needs to know of its partition. Drawing reads it too.
struct PartitionInfo {
  material: Material,
  @align(16) bodyIndex: u32,
  // The index within the body of the particle in slot 0.
  firstIndex: u32,
}

@group(0) @binding(0) var<uniform> sharedWorld: World;
@group(0) @binding(1) var<uniform> partitionInfo: PartitionInfo;
@group(0) @binding(2) var<storage, read_write> positions: array<PositionStatus>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(4) var<storage, read_write> records: array<Record>;
// Bindings 5 and 6 are the body's parameters and data (bodies/), and 7 is the colliders (contact/surfaces.wgsl).
@group(0) @binding(8) var<storage, read_write> anchors: array<Anchor>;
// Binding 9 is `args`, which each kernel declares for itself.

// The world after this many steps, for the forces that change with time. An adaptive flight sets its own time.
fn atStep(world: World, stepsTaken: u32) -> World {
  @if(dependsOnTime && !adaptive) {
    var timed = world;
    timed.forces.time.steps = stepsTaken - world.epochStep;
    return timed;
  }
  @else return world;
}
