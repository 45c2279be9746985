// What the surfaces that a particle touches do to its velocity. Velocities are in m per step, and forces in m per step².
import constants::MAX_SQUEEZE;
import package::contact::moving::slide::{setNormalSpeeds, slideAmong};
import package::contact::projection::project;
import package::contact::surfaces::{Ball, surfaces, motions, colliderAt, ownerOf};

// A bounce comes to rest if it is slower than the speed that the forces give in this many steps.
const REST_STEPS = 2.0;

struct Response {
  velocity: vec3f,
  // The sum of the normal impulses that stop the approach. It is 0 if no surface is loaded.
  support: vec3f,
  loaded: bool,
  // The particle moves with the surfaces.
  @if(movingColliders) sticks: bool,
  // The index of the surface with the greatest load.
  @if(movingColliders) carrier: u32,
  // The surfaces close on it like a vice, which would throw it out at any speed.
  @if(movingColliders) crushed: bool,
}

// Applies the impulses of the gathered surfaces together. `force` presses the particle on them, and `elastic` allows a bounce.
// The surfaces move as they will `ahead` steps from now.
fn respond(ball: Ball, velocity: vec3f, force: vec3f, elastic: bool, ahead: f32) -> Response {
  @if(movingColliders) let fastest = setNormalSpeeds(velocity, ahead);
  let stopped = project(velocity, 0.0);
  let support = stopped.vector - velocity;
  let loads = support * stopped.duals;
  let steadyLoads = -force * stopped.duals;

  // Poisson's restitution: each surface gives back a fraction of its own load. Friction is in proportion to both.
  var rebound = vec3f();
  var greatestRestitution = 0.0;
  var friction = vec2f(); // The static limit and the kinetic impulse.
  @if(movingColliders) var frictions = mat3x2f();
  @if(movingColliders) var heaviest = 0u;
  for (var entry = 0u; entry < stopped.count; entry++) {
    let index = stopped.indices[entry];
    let collider = colliderAt(ball, ownerOf(index));
    let load = loads[entry];
    var steadyLoad = steadyLoads[entry];
    @if(movingColliders) steadyLoad += dot(motions[index].acceleration, stopped.duals[entry]);
    let bounces = elastic & (collider.restitution * abs(load) > REST_STEPS * steadyLoad * sign(load));
    let restitution = select(0.0, collider.restitution, bounces);
    rebound += (restitution * load) * surfaces[index].xyz;
    greatestRestitution = select(greatestRestitution, restitution, restitution > greatestRestitution);
    let own = vec2f(collider.staticFriction, collider.kineticFriction) * ((1.0 + restitution) * abs(load));
    friction += own;
    @if(movingColliders) frictions[entry] = own;
    @if(movingColliders) heaviest = select(heaviest, entry, load > loads[heaviest]);
  }
  // In a narrow wedge the loads nearly cancel. Unequal rebounds would not, and would add energy without this limit.
  let limitSquared = greatestRestitution * greatestRestitution * dot(support, support);
  let reboundSquared = dot(rebound, rebound);
  rebound *= select(1.0, sqrt(limitSquared / reboundSquared), reboundSquared > limitSquared);

  @if(movingColliders) {
    let slide = slideAmong(stopped, frictions, ahead);
    let crushed = length(stopped.vector) > 2.0 * length(velocity) + MAX_SQUEEZE * fastest;
    return Response(slide.velocity + rebound, support, stopped.count > 0u, slide.sticks, stopped.indices[heaviest], crushed);
  }
  @else {
    // A point slips the same way on every loaded surface, so their Coulomb frictions add.
    let slip = length(stopped.vector);
    let sticks = any(vec2f(slip) <= friction);
    let sliding = select(stopped.vector - stopped.vector * (friction.y / slip), vec3f(), sticks);
    return Response(sliding + rebound, support, stopped.count > 0u);
  }
}
