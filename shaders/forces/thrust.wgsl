import package::common::field::{Field, Pace};

struct Parameters {
  // Its start and its end, counted like `steps`.
  burnSteps: vec2f,
  acceleration: f32, // m/s²
  restShare: f32,
  // In 1/s. A brake at this rate stops a particle in one step; a harder one would send it back.
  hardestBraking: f32,
}

// Thrust and drag only scale the velocity, so the other forces give its direction.
fn response(thrust: Parameters, others: Field, pace: Pace, inverseMass: f32, steps: u32) -> Field {
  // A step stands for the half steps on either side, and gets the part of the burn that falls in them.
  let passed = saturate(f32(steps) + 0.5 - thrust.burnSteps);
  let heading = pace.drift + pace.lead * others.push;
  let speed = length(heading);
  let moves = speed > thrust.restShare * length(pace.drift) + 1e-18;
  var result: Field;
  result.push = heading * select(0.0, max(thrust.acceleration * (passed.x - passed.y) / speed, -thrust.hardestBraking), moves);
  return result;
}
