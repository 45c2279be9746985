// Finds the air's push on each face of a mesh: −k A |u·N| (u·N) N, where u is the face's velocity through the air.
import constants::WORKGROUP_SIZE;
import package::constraints::bindings::solver;
import package::constraints::endpoint::{loadEndpoint, relativePosition};
import package::constraints::surface::structs::Face;
import package::constraints::xpbd::displacementOf;

// What the face adds to the displacement of each of its corners, in m.
@group(1) @binding(2) var<storage, read_write> faceKicks: array<vec4f>;
@group(1) @binding(3) var<storage, read> faces: array<Face>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&faces)) { return; }
  let face = faces[thread.x];
  let a = loadEndpoint(face.corners.x);
  let b = loadEndpoint(face.corners.y);
  let c = loadEndpoint(face.corners.z);
  let d = loadEndpoint(face.corners.w);
  let area = 0.5 * cross(relativePosition(c, a), relativePosition(d, b));
  let fourthMove = select(displacementOf(d), vec3f(), face.corners.w == face.corners.x);
  let meanMove = face.share * (displacementOf(a) + displacementOf(b) + displacementOf(c) + fourthMove);
  let sweptVolume = dot(meanMove - solver.cloth.windStep, area);
  // The uniform is over the mass of four particles.
  let resistance = 4.0 * solver.cloth.airDrag * abs(sweptVolume);
  var kick = area * (-face.share * resistance * sweptVolume / ((dot(area, area) + 1e-36) * (1.0 + face.crowding * resistance)));
  @if(direct) kick *= solver.share;
  @if(tears) {
    let isWhole = package::constraints::breakage::holds(face.edgeAddresses.xyxy) & package::constraints::breakage::holds(face.edgeAddresses.zwzw);
    kick = select(vec3f(), kick, isWhole);
  }
  faceKicks[thread.x] = vec4f(kick, 0.0);
}
