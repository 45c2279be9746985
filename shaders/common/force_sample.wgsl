import package::common::arithmetic::greater;

// The sum of the forces at one point, per unit mass. A particle's acceleration is acceleration − dragRate × velocity.
// Each module of forces/ returns its own part, and leaves the members that it has no use for at 0.
struct ForceSample {
  acceleration: vec3f, // m/s²
  dragRate: f32, // 1/s
  // The makeup of dragRate in a fluid: it is linearDragRate + quadraticDrag × the speed relative to the wind.
  // Outside a fluid, or in one without drag, both are 0.
  linearDragRate: f32, // 1/s
  quadraticDrag: f32, // 1/m
  wind: vec3f, // m/s
  potential: f32, // m²/s²
  // The potential of uniform gravity and of a tether, which counts toward the energy but not toward escape.
  localPotential: f32,
  // The long-range attraction alone, in m/s². A cloud's circular speed is measured against it.
  attraction: vec3f,
  // These two limit the step (see step/resolution.wgsl). For a mass at range r they are |gm|/r³ in 1/s², and 1/r² in 1/m².
  // Among several masses each is the greatest.
  fieldRate: f32,
  inverseRangeSquared: f32,
  // A force that has a surface sets the surface's bits of zones.wgsl, and its normal where the point touches it.
  zone: u32,
  surfaceNormal: vec3f,
  // For an external mass that the frame orbits, such as a Sun: its tide, which is also part of `acceleration`, its
  // potential, and the frame's velocity about their barycentre.
  tidalAcceleration: vec3f,
  externalPotential: f32,
  frameVelocity: vec3f,
}

// A time in steps of the scene's dt, since dt last changed. A fixed step's own time has no fraction, which may otherwise have
// any size or sign.
struct Instant {
  steps: u32,
  fraction: f32,
}

// Verlet knows a velocity only once it knows the acceleration: the velocity is base + leadTime × acceleration.
struct VelocityPredictor {
  base: vec3f, // m/s
  leadTime: f32, // s; half a step while stepping, and 0 where the velocity is given
}

fn potentialOf(forces: ForceSample) -> f32 {
  return forces.potential + forces.externalPotential + forces.localPotential;
}

// The energy per unit mass in the inertial frame, in m²/s².
fn energyOf(forces: ForceSample, velocity: vec3f) -> f32 {
  let inertial = velocity + forces.frameVelocity;
  return 0.5 * dot(inertial, inertial) + potentialOf(forces);
}

fn addSamples(a: ForceSample, b: ForceSample) -> ForceSample {
  return ForceSample(
    a.acceleration + b.acceleration,
    a.dragRate + b.dragRate,
    a.linearDragRate + b.linearDragRate,
    a.quadraticDrag + b.quadraticDrag,
    a.wind + b.wind,
    a.potential + b.potential,
    a.localPotential + b.localPotential,
    a.attraction + b.attraction,
    greater(a.fieldRate, b.fieldRate),
    greater(a.inverseRangeSquared, b.inverseRangeSquared),
    a.zone | b.zone,
    a.surfaceNormal + b.surfaceNormal,
    a.tidalAcceleration + b.tidalAcceleration,
    a.externalPotential + b.externalPotential,
    a.frameVelocity + b.frameVelocity,
  );
}
