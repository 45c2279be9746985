// The one number that differs between the dispatches of a submission. A dynamic offset picks it.
@group(2) @binding(0) var<uniform> cue: u32;
