// A particle's state within its last step, for finding the instant at which a formula changed.
import package::common::bindings::atStep;
import package::common::force_sample::{Instant, VelocityPredictor, energyOf};
import package::common::particle::FLYING;
import package::common::verlet::meanAcceleration;
import package::common::zones::Segment;
import package::generated::slot::worldOf;
import package::step::events::StepEnd;
import package::step::observe::ObservedState;
import package::step::properties::forcesOn;
import package::step::types::{StepContext, Outcome};

// It leads from the step's start to its fate, or else to its end. It is a parabola, as the step is.
struct Path {
  start: ObservedState,
  end: ObservedState,
  duration: f32, // s
  // The part of the step that it takes.
  fraction: f32,
}

fn pathOf(context: StepContext, end: StepEnd, segment: Segment, outcome: Outcome) -> Path {
  let dt = context.world.dt;
  let ends = outcome.fate != FLYING;
  let fraction = select(1.0, outcome.fraction, ends);
  let position = select(segment.end, outcome.position, ends);
  let velocity = select(end.velocity, outcome.velocity, ends);

  let world = atStep(context.world, end.stepsTaken - 1u);
  let start = segment.end - segment.shift;
  let forces = forcesOn(world, context.properties, start, VelocityPredictor(segment.shift * (1.0 / dt), 0.0));
  let gained = (0.5 * fraction * dt) * (meanAcceleration(forces, segment.shift, dt) + meanAcceleration(end.forces, segment.shift, dt));
  let midStep = segment.shift * (1.0 / dt);
  let startVelocity = select(midStep - (0.5 * dt) * meanAcceleration(forces, segment.shift, dt), velocity - gained, ends);
  let startEnergy = energyOf(forces, startVelocity);
  let time = world.forces.time;
  // An adaptive step has another length than the scene's dt, in which time is counted.
  let endTime = Instant(time.steps, time.fraction + fraction * dt / worldOf(context.slot).dt);
  return Path(
    ObservedState(start, startVelocity, startEnergy, time),
    ObservedState(position, velocity, select(energyOf(end.forces, velocity), startEnergy, ends), endTime),
    fraction * dt,
    fraction,
  );
}

// `part` runs from 0 at the path's start to 1 at its end.
fn stateAt(path: Path, part: f32) -> ObservedState {
  let gained = path.end.velocity - path.start.velocity;
  let chord = path.end.position - path.start.position;
  return ObservedState(
    path.start.position + part * (chord + (0.5 * (part - 1.0) * path.duration) * gained),
    path.start.velocity + part * gained,
    mix(path.start.energy, path.end.energy, part),
    Instant(path.start.time.steps, mix(path.start.time.fraction, path.end.time.fraction, part)),
  );
}
