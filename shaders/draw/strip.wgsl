// The strip as a lit surface, and its one edge as a bright wire. Vertices come from their index alone.
import constants::{SEGMENTS, SURFACE_LANES, WIRE_SIDES};
import package::common::angles::{unitCircle, fromMeridian};
import package::draw::frame::frame;
import package::draw::surface::{gridCorner, lines};

const WIRE_RADIUS = 0.055; // of the half width
const SLATS = 48.0;
// The one face fades from one colour to the other in a lap, so opposite sides differ and the twist shows.
const PEARL = vec3f(0.72, 0.7, 0.8);
const VIOLET = vec3f(0.26, 0.07, 0.62);
const SHADE = vec3f(0.05, 0.045, 0.12);

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  // Along the strip in laps, across it from −1 to 1, and 1 on the wire.
  @location(2) chart: vec3f,
}

// Instance 0 is the surface. Instances 1 and 2 are the wire's two laps.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) part: u32) -> Corner {
  let lanes = select(WIRE_SIDES, SURFACE_LANES, part == 0u);
  let grid = vec2f(gridCorner(index, lanes));
  let along = grid.x / f32(SEGMENTS) + f32(part / 2u);
  let lane = grid.y / f32(lanes);

  let half = unitCircle(0.5 * along);
  let outward = unitCircle(along);
  let across = fromMeridian(outward, half.yx);
  let up = fromMeridian(outward, vec2f(half.x, -half.y));
  let side = select(1.0, 2.0 * lane - 1.0, part == 0u);
  let offset = side * frame.stripHalfWidth;
  var position = vec3f(frame.stripRadius * outward, 0.0) + offset * across;

  // Away from the centre circle the twist tips the surface along its length.
  var normal = (frame.stripRadius + offset * half.y) * up - 0.5 * offset * vec3f(-outward.y, outward.x, 0.0);
  if (part != 0u) {
    let round = unitCircle(lane);
    normal = round.x * across + round.y * up;
    position += WIRE_RADIUS * frame.stripHalfWidth * normal;
  }
  return Corner(frame.viewProjection * vec4f(position, 1.0), position, normal, vec3f(along, side, f32(part != 0u)));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let toEye = normalize(frame.eye - corner.position);
  let side = select(-1.0, 1.0, dot(corner.normal, toEye) > 0.0);
  let normal = side * normalize(corner.normal);
  let facing = dot(normal, toEye);
  let key = saturate(0.5 + 0.5 * dot(normal, frame.keyLight));
  let glint = pow(saturate(dot(normal, normalize(frame.keyLight + toEye))), 48.0);

  let paint = mix(VIOLET, PEARL, smoothstep(-0.9, 0.9, side * unitCircle(0.5 * corner.chart.x).x));
  var colour = paint * (SHADE + 0.75 * key * key * key + 0.25 * facing * facing) + 0.22 * glint;
  colour *= 1.0 - 0.5 * max(lines(SLATS * corner.chart.x), 0.6 * lines(2.0 * corner.chart.y));
  // The wire lights the surface beside it.
  colour += vec3f(0.1, 0.09, 0.14) * pow(saturate(abs(corner.chart.y)), 10.0);
  colour = mix(colour, vec3f(1.0, 0.98, 0.94) * (0.75 + 0.25 * facing), corner.chart.z);
  return vec4f(sqrt(saturate(colour)), 1.0);
}
