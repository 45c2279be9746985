// Group 1 of the passes that draw more of a partition than its particles.
import package::constraints::parameters::{ConstraintParams, ClothParams, ListedLink};
import package::common::particle::{PositionStatus, Record, Anchor, Material, INVALID, FATE_BITS};

// The beginning of `Solver` in constraints/bindings.wgsl.
struct SolverPrefix {
  cloth: ClothParams,
  groups: array<ConstraintParams>,
}

@group(1) @binding(0) var<storage, read> positions: array<PositionStatus>;
@group(1) @binding(1) var<storage, read> solver: SolverPrefix;
@group(1) @binding(2) var<storage, read> listedLinks: array<ListedLink>;
@group(1) @binding(3) var<storage, read> anchors: array<Anchor>;
@group(1) @binding(4) var<storage, read> records: array<Record>;
@group(1) @binding(5) var<uniform> material: Material;

fn isLost(place: PositionStatus) -> bool {
  return (place.status & FATE_BITS) == INVALID;
}
