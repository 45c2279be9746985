// Unpacks particles for reading back.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{atStep, sharedWorld, batch, places, motions, records};
import package::common::properties::{matterOf, fieldAfterStep, isConstrained, reportedVelocity};
import package::common::particle::{FATE_BITS, STOPPED, UNBOUND, HELD, LINKED, turnsOf};

struct Report {
  position: vec3f,
  fate: u32,
  velocity: vec3f,
  life: u32,
  displacement: vec3f,
  stopped: u32,
  fateTime: f32,
  maxDistance: f32,
  turns: f32,
  unbound: u32,
  @if(rolls) orientation: vec4f,
}

@group(1) @binding(0) var<storage, read_write> reports: array<Report>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  let place = places[slot];
  let motion = motions[slot];
  let record = records[slot];
  let fate = place.status & FATE_BITS;
  let stopped = (place.status & STOPPED) != 0u;
  let field = fieldAfterStep(atStep(sharedWorld, batch.firstStep), matterOf(slot), place.position, motion.displacement);
  let linked = (place.status & LINKED) != 0u;
  // Links can still move a particle that holdBack has frozen.
  let frozen = (batch.material.keptByHoldBack == 0.0) & !(linked & (batch.firstStep > 0u));
  let constrained = isConstrained(place.status, batch.firstStep);
  let velocity = select(reportedVelocity(field, motion.displacement, sharedWorld.dt, constrained), vec3f(), frozen);
  var report: Report;
  report.position = place.position;
  report.fate = fate;
  report.velocity = select(velocity, motion.displacement, stopped);
  report.life = select(motion.counter, 0u, linked | ((place.status & (STOPPED | HELD)) == STOPPED));
  report.displacement = select(motion.displacement, vec3f(), stopped);
  report.stopped = u32(stopped);
  report.fateTime = record.fateTime;
  report.maxDistance = sqrt(record.farthestSquared);
  report.turns = turnsOf(place, record);
  report.unbound = u32((place.status & UNBOUND) != 0u);
  @if(rolls) report.orientation = record.orientation;
  reports[thread.x] = report;
}
