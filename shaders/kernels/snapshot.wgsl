// Unpacks a range of particles into the columns of a snapshot, for the host to read.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{positions, motions, records};
import package::common::particle::{FATE_BITS, STOPPED, UNBOUND, HELD, LINKED, STEP_TOO_LONG, ROUNDING_LOSS, hasFlag, isAbsent};
import package::step::observe::observe;
import package::step::records::turnsOf;

struct Arguments {
  firstSlot: u32,
  count: u32,
  stepsTaken: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

// The host finds each member by its name in src/simulation/columns.ts, which says what it means.
struct Row {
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
  stepTooLong: u32,
  roundingLoss: u32,
  @if(emits) absent: u32,
  @if(events) event: u32,
  @if(tears) brokenLinks: u32,
  @if(recordsEnergy) energy: f32,
  @if(recordsEnergy) energyError: f32,
  @if(recordsLyapunov) lyapunov: f32,
  @if(accumulates) accumulated: package::generated::columns::Accumulated,
}

@group(1) @binding(0) var<storage, read_write> rows: array<Row>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  let stored = positions[slot];
  let motion = motions[slot];
  let record = records[slot];
  let stopped = hasFlag(stored.status, STOPPED);
  let linked = hasFlag(stored.status, LINKED);
  let state = observe(slot, args.stepsTaken);

  var row: Row;
  row.position = stored.position;
  row.fate = stored.status & FATE_BITS;
  row.velocity = state.velocity;
  @if(emits) row.absent = u32(isAbsent(stored.status));
  @if(emits) row.life = motion.payload;
  @else row.life = select(motion.payload, 0u, linked | ((stored.status & (STOPPED | HELD)) == STOPPED));
  row.displacement = select(motion.displacement, vec3f(), stopped);
  row.stopped = u32(stopped);
  row.fateTime = record.fateTime;
  row.maxDistance = sqrt(record.maxDistanceSquared);
  row.turns = turnsOf(stored, record);
  row.unbound = u32(hasFlag(stored.status, UNBOUND));
  row.stepTooLong = u32(hasFlag(stored.status, STEP_TOO_LONG));
  row.roundingLoss = u32(hasFlag(stored.status, ROUNDING_LOSS));
  @if(events) row.event = record.event;
  @if(tears) row.brokenLinks = record.brokenLinks;
  @if(recordsEnergy) row.energy = state.energy;
  @if(recordsEnergy) row.energyError = state.energy - record.accumulated.startEnergy;
  @if(recordsLyapunov) row.lyapunov = package::lyapunov::exponent::exponentOf(record.accumulated);
  @if(accumulates) row.accumulated = record.accumulated;
  rows[thread.x] = row;
}
