// Moves the end of a step out of the solids, without a change of velocity.
import constants::{CONTACT_SKIN, SEPARATION_ITERATIONS};
import package::contact::projection::project;
import package::contact::surfaces::{Ball, gatherSurfaces};

// A unit vector that is unlikely to lie along anything in a scene.
const ASIDE = vec3f(0.36, 0.48, 0.8);

// Returns the shift nearest to `shift` that ends outside all solids. A slide runs along a tangent and so leaves a curved
// surface. `sag` is the fall that may then bring it back.
fn separate(ball: Ball, start: vec3f, shift: vec3f, sag: vec3f) -> vec3f {
  let wanted = shift + sag;
  var result = shift;
  // One projection on the tangent planes is outside every solid. Further ones only come closer.
  for (var iteration = 0u; iteration < SEPARATION_ITERATIONS; iteration++) {
    let leastGap = gatherSurfaces(ball, start + result, 1e38, 2.0 * distance(wanted, result));
    if ((iteration == 1u) & (leastGap < 0.0)) {
      // On the line between two overlapping solids their tangent planes leave no way out, so look from beside it.
      result -= leastGap * ASIDE;
      continue;
    }
    let step = project(wanted - result, 1.0);
    result += step.vector;
    // The gap that a move leaves on a curved surface goes with the move's square.
    if ((step.count == 0u) | ((leastGap >= 0.0) & (length(step.vector) <= sqrt(CONTACT_SKIN) * distance(result, wanted)))) { break; }
  }
  return result;
}
