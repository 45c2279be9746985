// Breaks the links that a step has left stretched too far. A thread takes those whose bits one particle keeps.
import constants::WORKGROUP_SIZE;
import package::common::bindings::records;
import package::constraints::arguments::args;
import package::constraints::bindings::solver;
import package::constraints::endpoint::{Endpoint, loadEndpoint, relativePosition};
import package::constraints::parameters::ListedLink;

// The links of the particle in slot i are those from `firstLinks[i]` to before `firstLinks[i + 1]`.
@group(1) @binding(1) var<storage, read> firstLinks: array<u32>;
@group(1) @binding(3) var<storage, read> ownedLinks: array<ListedLink>;

fn isOverstrained(own: Endpoint, link: ListedLink) -> bool {
  let params = solver.groups[link.group];
  let restLength = select(params.restLength, link.startLength, params.restLength < 0.0);
  let stretch = length(relativePosition(loadEndpoint(link.b), own)) - restLength;
  return (params.breakingStrain >= 0.0) & (stretch > params.breakingStrain * restLength);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x;
  if (slot >= args.count) { return; }
  let own = loadEndpoint(slot);
  var broken = 0u;
  @if(listsLinks) {
    let first = firstLinks[slot];
    for (var at = first; at < firstLinks[slot + 1u]; at++) { broken |= u32(isOverstrained(own, ownedLinks[at])) << (at - first); }
  }
  @else {
    // Ropes count as a cloth of one row. A particle without a next one is measured against itself.
    let columns = solver.cloth.columns;
    let across = select(slot, slot + 1u, ((slot + 1u) % columns != 0u) & (slot + 1u < args.count));
    broken = u32(isOverstrained(own, ListedLink(slot, across, 0u, 0.0)));
    if ((solver.cloth.rows > 1u) & (slot + columns < args.count)) {
      broken |= 2u * u32(isOverstrained(own, ListedLink(slot, slot + columns, 1u, 0.0)));
    }
  }
  if (broken != 0u) { records[slot].brokenLinks |= broken; }
}
