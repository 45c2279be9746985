// Copies the particles for drawing, with a colour or a place that their own status words do not give.
import constants::{WORKGROUP_SIZE, NO_VALUE};
import package::common::bindings::{sharedWorld, positions, records};
import package::common::particle::{PositionStatus, SPEED_BITS, CHANNEL_UNIT, isFlying};
import package::generated::observable::{Parameters, value};
import package::generated::slot::initialStateOf;
import package::step::observe::observe;

struct Arguments {
  firstSlot: u32,
  count: u32,
  stepsTaken: u32,
  // The value at which the colour ramp starts, and 1 over its range.
  rampStart: f32,
  inverseRange: f32,
  bodyChannel: f32,
}

@group(0) @binding(9) var<uniform> args: Arguments;
@group(1) @binding(0) var<storage, read_write> painted: array<PositionStatus>;
@group(1) @binding(1) var<uniform> formula: Parameters;

// These follow legendOf in src/render/palettes.ts. Stopping just short of 3 leaves a next channel to blend with.
const RAMP_END = 2.997;
const NO_VALUE_CHANNEL = 4.0;
const EVENT_COLOURS = 4u;

fn onRamp(quantity: f32, isDefined: bool) -> f32 {
  return select(NO_VALUE_CHANNEL, clamp(3.0 * (quantity - args.rampStart) * args.inverseRange, 0.0, RAMP_END), isDefined);
}

fn channelOf(slot: u32) -> f32 {
  var channel = NO_VALUE_CHANNEL;
  @if(paintsFormula) {
    let found = value(formula, observe(slot, args.stepsTaken));
    channel = onRamp(found.x, found.y == 0.0);
  }
  @if(paintsLyapunov && recordsLyapunov) {
    let exponent = package::lyapunov::exponent::exponentOf(records[slot].accumulated);
    channel = onRamp(exponent, exponent != NO_VALUE);
  }
  @if(paintsEvent && events) channel = select(channel, f32((records[slot].event - 1u) % EVENT_COLOURS), records[slot].event != 0u);
  @if(paintsBody) channel = args.bodyChannel;
  return channel;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  var particle = positions[slot];
  // The host reads the formula's layout from this kernel, even where it colours by none.
  _ = formula.dt;
  @if(paintsFormula || paintsLyapunov || paintsEvent || paintsBody) particle.status = (particle.status & ~SPEED_BITS) | (u32(channelOf(slot) * CHANNEL_UNIT) & SPEED_BITS);
  @if(emits) let life = package::common::bindings::motions[slot].payload;
  @else let life = 0u;
  @if(endedAtStart) if (!isFlying(particle.status)) { particle.position = initialStateOf(sharedWorld, slot, life).position; }
  painted[slot] = particle;
}
