// Reads the channels that a partition's particles are drawn in, for the page's counts and plots.
import constants::{WORKGROUP_SIZE, MAX_CHANNELS, MAX_LISTED};
import package::common::particle::{PositionStatus, INVALID, FATE_BITS};
import package::draw::common::channel::channelOf;

struct Channels {
  counts: array<atomic<u32>, MAX_CHANNELS>,
  // The partitions are listed in order, each after the last one's particles.
  listedCount: u32,
  listed: array<f32, MAX_LISTED>,
}

@group(0) @binding(1) var<storage, read> positions: array<PositionStatus>;
@group(1) @binding(0) var<storage, read_write> channels: Channels;

// Counts each particle under its nearest channel. A thread sums many before it touches an atomic.
@compute @workgroup_size(WORKGROUP_SIZE)
fn count(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var low = vec3u();
  var high = vec3u();
  for (var slot = thread.x; slot < arrayLength(&positions); slot += groups.x * WORKGROUP_SIZE) {
    let status = positions[slot].status;
    let channel = select(u32(channelOf(status, 0.0) + 0.5), MAX_CHANNELS, (status & FATE_BITS) == INVALID);
    low += vec3u(vec3u(channel) == vec3u(0u, 1u, 2u));
    high += vec3u(vec3u(channel) == vec3u(3u, 4u, 5u));
  }
  for (var channel = 0u; channel < 3u; channel++) {
    if (low[channel] != 0u) { atomicAdd(&channels.counts[channel], low[channel]); }
    if (high[channel] != 0u) { atomicAdd(&channels.counts[channel + 3u], high[channel]); }
  }
}

@compute @workgroup_size(1)
fn list() {
  for (var slot = 0u; (slot < arrayLength(&positions)) & (channels.listedCount < MAX_LISTED); slot++) {
    channels.listed[channels.listedCount] = channelOf(positions[slot].status, 0.0);
    channels.listedCount++;
  }
}
