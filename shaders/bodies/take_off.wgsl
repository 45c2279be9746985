import package::bodies::initial_state::Start;
import package::common::angles::unitCircle;
import package::forces::strip::{Strip, fromMeridian};

// A start near the strip. `along` runs from 0 to 1 over both laps. The other two are in the strip's frame:
// place is (across, normal) in m, and velocity is (across, along, normal) in m/s.
fn takeOff(strip: Strip, along: f32, place: vec2f, velocity: vec3f, exit: u32) -> Start {
  let half = unitCircle(along);
  let outward = unitCircle(2.0 * along);
  let fromStrip = mat2x2f(vec2f(half.y, half.x), vec2f(half.x, -half.y));
  return Start(
    fromMeridian(outward, vec2f(strip.radius, 0.0) + fromStrip * place),
    fromMeridian(outward, fromStrip * velocity.xz) + velocity.y * vec3f(-outward.y, outward.x, 0.0),
    exit,
    false,
    1.0,
  );
}
