// Pins that follow their body's `motion`, whose poses the host lists for each batch.
import constants::FINITE_RANGE;
import package::common::bindings::sharedWorld;
import package::common::compensated::compensatedDifference;
import package::constraints::arguments::args;
import package::constraints::endpoint::Endpoint;
import package::constraints::parameters::Goal;
import package::generated::slot::initialStateOf;

// How far the motion has taken a point that started at `start`, in m.
fn moveAfter(stepsTaken: u32, start: vec3f) -> vec3f {
  let row = 3u * (stepsTaken - args.firstStep);
  let x = args.poses[row];
  let y = args.poses[row + 1u];
  let z = args.poses[row + 2u];
  return (start - args.pivot) * mat3x3f(x.turn, y.turn, z.turn) + vec3f(x.offset, y.offset, z.offset);
}

// A pin that has never been held has no goal, and one that has been released has a goal out of range.
fn followsPath(slot: u32, goal: Goal) -> bool {
  return (initialStateOf(sharedWorld, slot, 0u).inverseMassScale == 0.0) & ((goal.arrival == 0u) | (goal.position.x > FINITE_RANGE));
}

// The pin moves as its path does. If it is off that, it also covers an equal part of the gap at each step that is left.
fn stepAlongPath(slot: u32, endpoint: Endpoint, stepsTaken: u32, stepsLeft: u32) -> vec3f {
  let start = initialStateOf(sharedWorld, slot, 0u);
  @if(compensated) let toStart = compensatedDifference(start.position, start.positionLow, endpoint.position, endpoint.positionLow, endpoint.opaqueZero);
  @else let toStart = start.position - endpoint.position;
  let gap = toStart + moveAfter(stepsTaken, start.position);
  return toStart + moveAfter(stepsTaken + 1u, start.position) - gap * (f32(stepsLeft - 1u) / f32(stepsLeft));
}
