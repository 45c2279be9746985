import package::bodies::initial_state::InitialState;
import package::common::angles::{unitCircle, fromMeridian};
import package::forces::strip::Strip;

// A start near the strip. `along` runs from 0 to 1 over both laps. The other two are in the strip's frame:
// offset is (across, normal) in m, and velocity is (across, along, normal) in m/s.
fn takeOff(strip: Strip, along: f32, offset: vec2f, velocity: vec3f, exit: u32) -> InitialState {
  let halfAngle = unitCircle(along);
  let outward = unitCircle(2.0 * along);
  let fromStrip = mat2x2f(vec2f(halfAngle.y, halfAngle.x), vec2f(halfAngle.x, -halfAngle.y));
  return InitialState(
    fromMeridian(outward, vec2f(strip.radius, 0.0) + fromStrip * offset),
    fromMeridian(outward, fromStrip * velocity.xz) + velocity.y * vec3f(-outward.y, outward.x, 0.0),
    exit,
    false,
    1.0,
  );
}
