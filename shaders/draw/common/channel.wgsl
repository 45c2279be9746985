// Maps a particle or a link to a channel, which is an index into the legend's colours. On a colour ramp the index has a
// fractional part, which blends two neighbouring channels.
import package::common::particle::{FATE_BITS, UNBOUND, DETACHED, EXIT_BITS, EXIT_SHIFT, SPEED_BITS, CHANNEL_UNIT};
import package::draw::common::frame::frame;

// Indices into COLOUR_MODES in src/render/gpu/renderer.ts. The one that is left, 3, colours by exit.
const BY_ENERGY = 0u;
const BY_FATE = 1u;
const BY_SPEED = 2u;
const BY_STRAIN = 4u;
const BY_ORBIT = 5u;
const PLAIN = 6u;
const BY_DETACHMENT = 7u;
// From this one on, the particles are painted.
const BY_EVENT = 8u;
// A ramp has the channels 0 to 3. Stopping just short of 3 leaves a next channel to blend with.
const LAST_CHANNEL = 2.997;

override COLOUR_BY = BY_ENERGY;

fn blendsChannels() -> bool {
  return COLOUR_BY == BY_SPEED || COLOUR_BY == BY_STRAIN || COLOUR_BY > BY_EVENT;
}

fn isPlain() -> bool {
  return COLOUR_BY == PLAIN;
}

// The strain ramp runs from −topStrain/2 to topStrain, so a link at its rest length is at channel 1.
fn channelOf(status: u32, strain: f32) -> f32 {
  if (isPlain()) { return 0.0; }
  if (COLOUR_BY >= BY_EVENT) { return f32(i32(status & SPEED_BITS)) * (1.0 / CHANNEL_UNIT); }
  if (COLOUR_BY == BY_ENERGY) { return select(0.0, 1.0, (status & UNBOUND) != 0u); }
  if (COLOUR_BY == BY_DETACHMENT) { return select(0.0, 1.0, (status & DETACHED) != 0u); }
  if (COLOUR_BY == BY_ORBIT) { return select(0.0, select(1.0, 2.0, (status & UNBOUND) != 0u), (status & DETACHED) != 0u); }
  if (COLOUR_BY == BY_FATE) { return f32(status & FATE_BITS); }
  if (COLOUR_BY == BY_SPEED) { return min(3.0 * sqrt(bitcast<f32>(status & SPEED_BITS)) * frame.inverseTopSpeed, LAST_CHANNEL); }
  if (COLOUR_BY == BY_STRAIN) { return clamp(1.0 + 2.0 * strain * frame.inverseTopStrain, 0.0, LAST_CHANNEL); }
  return f32((status & EXIT_BITS) >> EXIT_SHIFT);
}

// The epsilon keeps a link with a rest length of 0 finite. Any stretch then puts it at the top of the ramp.
fn strainOf(a: vec3f, b: vec3f, restLength: f32) -> f32 {
  return (distance(a, b) - restLength) / (restLength + 1e-12);
}
