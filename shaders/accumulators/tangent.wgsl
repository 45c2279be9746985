// The tangent map: the derivative of a particle's position and velocity by those at the start of its life. It takes
// the particle's own Verlet step, linearised, so it has none of the noise of a difference between two trajectories.
//
// `tangent` has six columns of a position and a velocity each. The velocities are those of mid-step. `tangentScale` has
//   x  the time by which those lag, in s, or one of the two marks below
//   y  the power of 2 that has been divided out of `tangent`, which keeps it in range without rounding
//   z  the time at which the life began, and w the time at which its last step ended, in s
import package::accumulators::step::StepSample;
import package::common::bindings::{World, atStep};
import package::common::force_sample::{Instant, VelocityPredictor};
import package::common::zones::ON_SURFACE;
import package::generated::columns::Accumulated;
import package::generated::linearisation::{jacobianOfForces, crossingOfForces};
import package::generated::slot::worldOf;
import package::lyapunov::linearisation::{Jacobian, Chord, diagonal};
import package::step::properties::forcesOn;

// Contact is not linearised. The map holds up to a first impact, and is lost if the particle takes a further step.
const TOUCHED = -1.0;
const LOST = -2.0;

fn restart(before: Accumulated, energy: f32) -> Accumulated {
  var columns = before;
  columns.tangent = array<f32, 36>();
  for (var each = 0u; each < 6u; each++) { columns.tangent[7u * each] = 1.0; }
  columns.tangentScale = vec4f();
  return columns;
}

fn inverseOf(matrix: mat3x3f) -> mat3x3f {
  let first = cross(matrix[1], matrix[2]);
  return transpose(mat3x3f(first, cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]))) * (1.0 / dot(matrix[0], first));
}

// A neighbour that passes a jump sooner feels it for longer, which is the saltation matrix of non-smooth dynamics.
struct Saltation {
  fraction: f32,
  lead: vec3f,
  // The jump in the acceleration × dt, in m/s.
  kick: vec3f,
}

fn saltationOf(step: StepSample, world: World, jacobian: Jacobian) -> Saltation {
  var later = world;
  let time = world.forces.time;
  @if(adaptive) later.forces.time = Instant(time.steps, time.fraction + world.dt / worldOf(step.context.slot).dt);
  @else later.forces.time.steps++;
  let end = step.position + step.shift;
  let crossing = crossingOfForces(world.forces, Chord(step.position, end, time, later.forces.time));
  var kick = vec3f();
  if (crossing.found) {
    let before = step.forces.acceleration - step.forces.dragRate * step.velocity;
    let velocity = step.velocity + before * world.dt;
    let forces = forcesOn(later, step.context.properties, end, VelocityPredictor(velocity, 0.0));
    let smoothChange = jacobian.byPosition * step.shift + jacobian.byVelocity * (before * world.dt);
    kick = (forces.acceleration - forces.dragRate * velocity - before - smoothChange) * world.dt;
    // A flight that stops as it lands never feels the ground.
    @if(stopsAtFate) if (((forces.zone & ~step.forces.zone) & ON_SURFACE) != 0u) { kick = vec3f(); }
  }
  return Saltation(crossing.fraction, crossing.lead, kick);
}

fn update(before: Accumulated, step: StepSample) -> Accumulated {
  let world = atStep(step.context.world, step.stepsTaken);
  let dt = world.dt;
  let material = step.context.properties.material;
  let lag = before.tangentScale.x;
  let lead = select(0.0, lag, lag > 0.0);
  var jacobian = jacobianOfForces(world.forces, step.position, step.velocity, material.inverseMass);
  @if(restrained) jacobian.byPosition -= diagonal(material.elasticity * material.inverseMass);
  @if(dependsOnVelocity) let implicit = inverseOf(diagonal(1.0) - jacobian.byVelocity * lead);
  @if(jumps) let saltation = saltationOf(step, world, jacobian);

  var columns = before;
  var sizeSquared = 0.0;
  for (var each = 0u; each < 6u; each++) {
    var position = vec3f(before.tangent[6u * each], before.tangent[6u * each + 1u], before.tangent[6u * each + 2u]);
    var velocity = vec3f(before.tangent[6u * each + 3u], before.tangent[6u * each + 4u], before.tangent[6u * each + 5u]);
    @if(restrained) velocity *= material.dampingFactor;
    var acceleration = jacobian.byPosition * position;
    @if(dependsOnVelocity) acceleration = implicit * (acceleration + jacobian.byVelocity * velocity);
    velocity += acceleration * (lead + 0.5 * dt);
    @if(restrained) velocity *= material.holdBackFactor;
    @if(jumps) {
      let kick = saltation.kick * dot(saltation.lead, position + velocity * (saltation.fraction * dt));
      position -= kick * (saltation.fraction * dt);
      velocity += kick;
    }
    position += velocity * dt;
    sizeSquared += dot(position, position) + dot(velocity, velocity);
    for (var eachAxis = 0u; eachAxis < 3u; eachAxis++) {
      columns.tangent[6u * each + eachAxis] = position[eachAxis];
      columns.tangent[6u * each + 3u + eachAxis] = velocity[eachAxis];
    }
  }

  let isLarge = sizeSquared > 0x1p32f;
  let isSmall = sizeSquared < 0x1p-32f;
  let doublings = select(0.0, 16.0, isLarge) - select(0.0, 16.0, isSmall);
  let factor = select(select(1.0, 0x1p16f, isSmall), 0x1p-16f, isLarge);
  for (var each = 0u; each < 36u; each++) { columns.tangent[each] *= factor; }
  let time = world.epochTime + f32(step.stepsTaken - world.epochStep) * dt;
  columns.tangentScale = vec4f(
    select(select(0.5 * dt, TOUCHED, step.touchesCollider), LOST, lag < 0.0),
    before.tangentScale.y + doublings,
    select(before.tangentScale.z, time, lag == 0.0),
    time + dt,
  );
  return columns;
}
