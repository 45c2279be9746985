// Bind group 1 of the passes that draw a partition. src/render/gpu/bind-groups.ts binds those buffers that a pass uses.
import package::common::bindings::PartitionInfo;
import package::common::particle::{PositionStatus, Anchor, INVALID, FATE_BITS};
import package::constraints::parameters::{ConstraintParams, ClothParams, ListedLink};

// The first members of `Solver` in constraints/bindings.wgsl, which itself has a different size for each body.
// tests/render/layouts.test.ts checks that the offsets agree.
struct SolverPrefix {
  cloth: ClothParams,
  groups: array<ConstraintParams>,
}

@group(1) @binding(0) var<storage, read> positions: array<PositionStatus>;
@group(1) @binding(1) var<storage, read> solver: SolverPrefix;
@group(1) @binding(2) var<storage, read> listedLinks: array<ListedLink>;
@group(1) @binding(3) var<storage, read> anchors: array<Anchor>;
// The members of `Record` depend on the body's optional columns, so a shader that reads one is given its offset.
@group(1) @binding(4) var<storage, read> records: array<vec4f>;
@group(1) @binding(5) var<uniform> partitionInfo: PartitionInfo;

fn isInvalid(particle: PositionStatus) -> bool {
  return (particle.status & FATE_BITS) == INVALID;
}
