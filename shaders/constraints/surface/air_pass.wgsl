// Adds to each particle of a mesh what face_pass.wgsl has found for its faces.
import constants::WORKGROUP_SIZE;
import package::constraints::arguments::args;
import package::constraints::endpoint::{loadEndpoint, storeEndpoint};

// The faces of the particle in slot i are in `ownFaces`, from `firstFaces[i]` to before `firstFaces[i + 1]`.
@group(1) @binding(1) var<storage, read> firstFaces: array<u32>;
@group(1) @binding(2) var<storage, read_write> faceKicks: array<vec4f>;
@group(1) @binding(3) var<storage, read> ownFaces: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x;
  if (slot >= args.count) { return; }
  var kick = vec3f();
  for (var at = firstFaces[slot]; at < firstFaces[slot + 1u]; at++) { kick += faceKicks[ownFaces[at]].xyz; }
  // All particles of a mesh have one mass.
  var own = loadEndpoint(slot);
  @if(direct) own.kick += kick;
  @if(!direct && compensated) own.displacementLow += kick;
  @if(!direct && !compensated) own.displacement += kick;
  storeEndpoint(slot, own);
}
