// Which of the legend's colours a thing has. A fraction shares it between two neighbouring channels.
import package::draw::frame::frame;
import package::common::particle::{FATE_BITS, UNBOUND, DETACHED, EXIT_BITS, EXIT_SHIFT, SPEED_BITS};

const BY_ENERGY = 0u;
const BY_FATE = 1u;
const BY_SPEED = 2u;
const BY_STRAIN = 4u;
const BY_ORBIT = 5u;
// Of a ramp's four.
const LAST_CHANNEL = 2.997;

override COLOUR_BY = BY_ENERGY;

fn blendsChannels() -> bool {
  return COLOUR_BY == BY_SPEED || COLOUR_BY == BY_STRAIN;
}

// The ramp runs from half the top strain in compression, so no strain is channel 1.
fn channelOf(status: u32, strain: f32) -> f32 {
  if (COLOUR_BY == BY_ENERGY) { return select(0.0, 1.0, (status & UNBOUND) != 0u); }
  if (COLOUR_BY == BY_ORBIT) { return select(0.0, select(1.0, 2.0, (status & UNBOUND) != 0u), (status & DETACHED) != 0u); }
  if (COLOUR_BY == BY_FATE) { return f32(status & FATE_BITS); }
  if (COLOUR_BY == BY_SPEED) { return min(3.0 * sqrt(bitcast<f32>(status & SPEED_BITS)) * frame.inverseTopSpeed, LAST_CHANNEL); }
  if (COLOUR_BY == BY_STRAIN) { return clamp(1.0 + 2.0 * strain * frame.inverseTopStrain, 0.0, LAST_CHANNEL); }
  return f32((status & EXIT_BITS) >> EXIT_SHIFT);
}

// A link of no rest length is at the top of the scale as soon as it has any length.
fn strainOf(one: vec3f, other: vec3f, restLength: f32) -> f32 {
  return (distance(one, other) - restLength) / (restLength + 1e-12);
}
