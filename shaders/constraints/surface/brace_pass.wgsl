// For the direct solver: adds the explicit forces of a mesh's shear and bend links to each particle's kick. A thread
// gathers them for one particle, from positions and displacements that no thread writes.
import constants::{WORKGROUP_SIZE, MAX_EXPLICIT_SPRING, MAX_EXPLICIT_DAMPER};
import package::common::bindings::records;
import package::constraints::arguments::args;
import package::constraints::bindings::solver;
import package::constraints::endpoint::{Endpoint, loadEndpoint, relativePosition, relativeDisplacement};
import package::constraints::surface::structs::Brace;

// The braces of the particle in slot i are those from `firstBraces[i]` to before `firstBraces[i + 1]`.
@group(1) @binding(1) var<storage, read> firstBraces: array<u32>;
@group(1) @binding(3) var<storage, read> braces: array<Brace>;

fn braceKick(own: Endpoint, brace: Brace) -> vec3f {
  // The explicit groups follow the one of the stretch links.
  let group = solver.explicitWeights[brace.group - 1u];
  let limits = (solver.share * brace.allowance) * vec3f(MAX_EXPLICIT_SPRING, MAX_EXPLICIT_DAMPER, MAX_EXPLICIT_DAMPER);
  let weights = min(vec3f(group.spring, group.damper, group.friction), limits);
  let other = loadEndpoint(brace.other);
  let span = relativePosition(other, own);
  let lastMove = relativeDisplacement(other, own);
  let direction = span * inverseSqrt(dot(span, span) + 1e-36);
  let tension = weights.x * (dot(span, direction) - brace.restLength) + weights.y * dot(lastMove, direction);
  let kick = tension * direction + weights.z * lastMove;
  @if(tears) return select(vec3f(), kick, package::constraints::breakage::holds(brace.paths));
  @else return kick;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x;
  if (slot >= args.count) { return; }
  let own = loadEndpoint(slot);
  var kick = vec3f();
  for (var at = firstBraces[slot]; at < firstBraces[slot + 1u]; at++) { kick += braceKick(own, braces[at]); }
  if (own.inverseMassScale > 0.0) { records[slot].kick = own.kick + kick; }
}
