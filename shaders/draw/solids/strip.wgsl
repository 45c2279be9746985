// Draws the Möbius strip as a lit surface, and its one edge as a bright tube, the wire.
import constants::{STRIP_SEGMENTS, STRIP_COLUMNS, WIRE_SIDES};
import package::common::angles::{unitCircle, fromMeridian};
import package::draw::common::frame::frame;
import package::draw::solids::geometry::{gridVertex, gridLines};

// The wire's radius, as a fraction of the strip's half width.
const WIRE_RADIUS = 0.055;
// A solid strip is drawn this fraction as thick as it is, so that it does not hide a particle that lies on it.
const DRAWN_THICKNESS = 0.8;
// The number of grid lines across the strip in one lap.
const CROSS_LINES = 48.0;
// The one face fades from one colour to the other in a lap, so opposite sides differ and the twist shows.
const PEARL = vec3f(0.72, 0.7, 0.8);
const VIOLET = vec3f(0.26, 0.07, 0.62);
const AMBIENT = vec3f(0.05, 0.045, 0.12);

struct VertexOutput {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  // The coordinates along the strip, in laps, and across it, from −1 to 1.
  @location(2) uv: vec2f,
  // It is 1 on the wire and 0 on the surface.
  @location(3) onWire: f32,
}

// Instance 0 is the surface, and 1 and 2 are the wire's two laps. The one face of a solid strip takes a second lap too, which is 3.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) part: u32) -> VertexOutput {
  let onWire = part % 3u != 0u;
  let columns = select(STRIP_COLUMNS, WIRE_SIDES, onWire);
  let grid = vec2f(gridVertex(index, columns));
  let along = grid.x / f32(STRIP_SEGMENTS) + f32(part / 2u);
  let v = grid.y / f32(columns);

  let halfAngle = unitCircle(0.5 * along);
  let outward = unitCircle(along);
  let across = fromMeridian(outward, halfAngle.yx);
  let up = fromMeridian(outward, vec2f(halfAngle.x, -halfAngle.y));
  let side = select(2.0 * v - 1.0, 1.0, onWire);
  let offset = side * frame.stripHalfWidth;
  var position = vec3f(frame.stripRadius * outward, 0.0) + offset * across;

  // Away from the centre circle, the twist tilts the normal along the strip.
  var normal = (frame.stripRadius + offset * halfAngle.y) * up - 0.5 * offset * vec3f(-outward.y, outward.x, 0.0);
  if (onWire) {
    let ring = unitCircle(v);
    normal = ring.x * across + ring.y * up;
    position += max(WIRE_RADIUS * frame.stripHalfWidth, 1.05 * frame.stripHalfThickness) * normal;
  } else {
    position += DRAWN_THICKNESS * frame.stripHalfThickness * normalize(normal);
  }
  return VertexOutput(frame.viewProjection * vec4f(position, 1.0), position, normal, vec2f(along, side), f32(onWire));
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  let toEye = normalize(frame.eye - input.position);
  let side = select(-1.0, 1.0, dot(input.normal, toEye) > 0.0);
  let normal = side * normalize(input.normal);
  let facing = dot(normal, toEye);
  let key = saturate(0.5 + 0.5 * dot(normal, frame.keyLight));
  let specular = pow(saturate(dot(normal, normalize(frame.keyLight + toEye))), 48.0);

  let albedo = mix(VIOLET, PEARL, smoothstep(-0.9, 0.9, side * unitCircle(0.5 * input.uv.x).x));
  var colour = albedo * (AMBIENT + 0.75 * key * key * key + 0.25 * facing * facing) + 0.22 * specular;
  colour *= 1.0 - 0.5 * max(gridLines(CROSS_LINES * input.uv.x), 0.6 * gridLines(2.0 * input.uv.y));
  // The wire lights the surface beside it.
  colour += vec3f(0.1, 0.09, 0.14) * pow(saturate(abs(input.uv.y)), 10.0);
  colour = mix(colour, vec3f(1.0, 0.98, 0.94) * (0.75 + 0.25 * facing), input.onWire);
  return vec4f(sqrt(saturate(colour)), 1.0);
}
