// A whole batch for short ropes, in registers: a thread holds a run of a rope's particles. The order is that of
// chain.wgsl, and the one link between two threads goes through workgroup memory.
import constants::{TEAM_SIZE, BEAD_COUNT, PIECE_SIZE};
import package::common::bindings::batch;
import package::constraints::thread_particles::{loadBeads, storeBeads, momentAfter, passBeads, colourBeads};
import package::constraints::xpbd::{End, ends, relax};
import package::constraints::bindings::plan;
import package::constraints::parameters::Kind;

const THREADS_PER_ROPE = (PIECE_SIZE + BEAD_COUNT - 1u) / BEAD_COUNT;
const ROPES_PER_TEAM = TEAM_SIZE / THREADS_PER_ROPE;
const LAST = BEAD_COUNT - 1u;

// Each thread's first bead, and the correction of the link before it. The last seat is empty.
const SEATS = TEAM_SIZE + 1u;
var<workgroup> offered: array<End, SEATS>;
var<workgroup> handedOn: array<vec3f, SEATS>;

// Of the link after each bead.
var<private> multipliers: array<vec4f, BEAD_COUNT>;

// A pin is left as it is, so nothing that blows up beside it can harm it.
fn shove(index: u32, correction: vec3f, exists: bool) {
  let end = ends[index];
  ends[index].displacement = select(end.displacement, end.displacement + end.lightness * correction, exists & (end.lightness > 0.0));
}

// Solves the link after a bead for that bead, and returns the correction.
fn pullOn(index: u32, next: End, kind: Kind, exists: bool) -> vec3f {
  let relaxed = relax(ends[index], next, kind, multipliers[index], 1.0);
  @if(iterates) multipliers[index] = relaxed.multiplier;
  shove(index, relaxed.correction, exists);
  return relaxed.correction;
}

// The thread's rope has `reach` particles from its first bead on.
fn solveLinks(lane: u32, reach: u32, follows: bool, kind: Kind) {
  for (var eachParity = 0u; eachParity < 2u; eachParity++) {
    for (var each = 0u; each < BEAD_COUNT; each++) {
      if (each % 2u == eachParity && each < LAST) {
        shove(each + 1u, -pullOn(each, ends[each + 1u], kind, each + 1u < reach), each + 1u < reach);
      }
    }
  }
  if (THREADS_PER_ROPE > 1u) {
    offered[lane] = ends[0];
    workgroupBarrier();
    handedOn[lane + 1u] = pullOn(LAST, offered[lane + 1u], kind, BEAD_COUNT < reach);
    workgroupBarrier();
    shove(0u, -handedOn[lane], follows);
  }
}

@compute @workgroup_size(TEAM_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let rope = lane / THREADS_PER_ROPE;
  let ropeStart = batch.firstSlot + (group.x * ROPES_PER_TEAM + rope) * PIECE_SIZE;
  let first = ropeStart + (lane % THREADS_PER_ROPE) * BEAD_COUNT;
  let limit = min(ropeStart + select(0u, PIECE_SIZE, rope < ROPES_PER_TEAM), batch.firstSlot + batch.count);
  let reach = max(limit, first) - first;
  let follows = (first > ropeStart) & (reach > 0u);
  let kind = plan.kinds[0];
  loadBeads(first, limit);

  var moment = momentAfter(0u);
  let lastStep = batch.firstStep + batch.steps;
  loop {
    passBeads(moment, first);
    if (moment.stepsTaken == lastStep) { break; }
    @if(iterates) {
      multipliers = array<vec4f, BEAD_COUNT>();
      var iteration = 0u;
      loop {
        solveLinks(lane, reach, follows, kind);
        iteration++;
        continuing { break if (iteration == plan.iterations); }
      }
    }
    @else solveLinks(lane, reach, follows, kind);
    moment.stepsTaken++;
    moment.completes = true;
    moment.predicts = moment.stepsTaken != lastStep;
  }
  colourBeads(moment, first);
  storeBeads(first);
}
