// Group 1 of the passes that draw more of a partition than its particles.
import package::constraints::parameters::{Kind, Weave, ListedLink};
import package::common::particle::{Place, Record, Anchor, Material, INVALID, FATE_BITS};

// The beginning of `Plan` in links/plan.wgsl.
struct Fabric {
  weave: Weave,
  kinds: array<Kind>,
}

@group(1) @binding(0) var<storage, read> places: array<Place>;
@group(1) @binding(1) var<storage, read> fabric: Fabric;
@group(1) @binding(2) var<storage, read> listedLinks: array<ListedLink>;
@group(1) @binding(3) var<storage, read> anchors: array<Anchor>;
@group(1) @binding(4) var<storage, read> records: array<Record>;
@group(1) @binding(5) var<uniform> material: Material;

fn isLost(place: Place) -> bool {
  return (place.status & FATE_BITS) == INVALID;
}
