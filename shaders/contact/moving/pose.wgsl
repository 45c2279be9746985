// Carries a collider along its motion. Times are in steps, and angles in rad.
import package::contact::collider::Collider;

// The motion in one step, which the host tabulates in f64 (see src/scene/motion/stride.ts).
struct Stride {
  // The pose at the step's start: a turn about the pivot as a quaternion, followed by a move.
  rotation: vec4f,
  offset: vec3f,
  // The pivot's velocity at the start and its acceleration, and the same for the angle.
  velocity: vec3f,
  acceleration: vec3f,
  spin: vec3f,
  spinUp: vec3f,
}

// What a rotation adds to a vector, which is exactly 0 where nothing turns.
fn turnOf(rotation: vec4f, vector: vec3f) -> vec3f {
  return 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// The quaternion of an axis times an angle. The series are good to half a turn, and exact in the limit of none.
fn quaternionOf(turn: vec3f) -> vec4f {
  let s = -0.25 * dot(turn, turn);
  let sine = 1.0 + s * (1.0 / 6.0 + s * (1.0 / 120.0 + s * (1.0 / 5040.0 + s * (1.0 / 362880.0 + s * (1.0 / 39916800.0)))));
  let cosine = 1.0 + s * (1.0 / 2.0 + s * (1.0 / 24.0 + s * (1.0 / 720.0 + s * (1.0 / 40320.0 + s * (1.0 / 3628800.0)))));
  return vec4f((0.5 * sine) * turn, cosine);
}

// The collider when the fraction `elapsed` of the step has passed.
fn posed(placed: Collider, stride: Stride, elapsed: f32) -> Collider {
  let turn = quaternionOf((stride.spin + (0.5 * elapsed) * stride.spinUp) * elapsed);
  let before = stride.rotation;
  let rotation = vec4f(turn.w * before.xyz + before.w * turn.xyz + cross(turn.xyz, before.xyz), turn.w * before.w - dot(turn.xyz, before.xyz));
  let offset = stride.offset + (stride.velocity + (0.5 * elapsed) * stride.acceleration) * elapsed;
  var collider = placed;
  collider.origin += turnOf(rotation, placed.origin - placed.pivot) + offset;
  collider.direction += turnOf(rotation, placed.direction);
  collider.slabX += vec4f(turnOf(rotation, placed.slabX.xyz), 0.0);
  collider.slabY += vec4f(turnOf(rotation, placed.slabY.xyz), 0.0);
  collider.slabZ += vec4f(turnOf(rotation, placed.slabZ.xyz), 0.0);
  collider.pivot += offset;
  collider.velocity = stride.velocity + elapsed * stride.acceleration;
  collider.acceleration = stride.acceleration;
  collider.spin = stride.spin + elapsed * stride.spinUp;
  collider.spinUp = stride.spinUp;
  collider.travelled = abs(stride.offset) + abs(stride.velocity);
  collider.turned = select(0.0, 1.0, any(rotation.xyz != vec3f()));
  return collider;
}

// What the motion adds to the lengths whose rounding enters a gap along this normal, in m.
fn roundedLengthOf(collider: Collider, position: vec3f, normal: vec3f) -> f32 {
  return dot(abs(normal), collider.travelled) + collider.turned * (distance(position, collider.pivot) + distance(collider.origin, collider.pivot));
}

// The farthest that a point at this position can move with the collider in the coming step, in m.
fn sweepOf(collider: Collider, position: vec3f) -> f32 {
  return length(collider.velocity) + 0.5 * length(collider.acceleration)
    + (length(collider.spin) + 0.5 * length(collider.spinUp)) * distance(position, collider.pivot);
}

// How a point that is fixed to a collider moves.
struct SurfaceMotion {
  velocity: vec3f,
  acceleration: vec3f,
  // The rate at which the normal turns.
  normalRate: vec3f,
}

fn motionAt(collider: Collider, position: vec3f, normal: vec3f) -> SurfaceMotion {
  let arm = position - collider.pivot;
  let circling = cross(collider.spin, arm);
  let acceleration = collider.acceleration + cross(collider.spinUp, arm) + cross(collider.spin, circling);
  return SurfaceMotion(collider.velocity + circling, acceleration, cross(collider.spin, normal));
}

// The most that the turning of a tangent plane can add to the acceleration with which a path closes on it, within a step.
fn bendOfTurning(collider: Collider, normal: vec3f, position: vec3f, velocity: vec3f, acceleration: vec3f) -> f32 {
  let spinUp = length(collider.spinUp);
  let spin = length(collider.spin) + spinUp;
  let tiltUp = length(cross(collider.spinUp, normal));
  let tilt = length(cross(collider.spin, normal)) + tiltUp;
  let gain = distance(acceleration, collider.acceleration);
  let speed = distance(velocity, collider.velocity) + gain;
  return (spin * tilt + tiltUp + spinUp * tilt) * (distance(position, collider.pivot) + speed) + tilt * (2.0 * speed + gain);
}
