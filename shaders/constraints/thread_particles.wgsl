// The run of slots that one thread has in hand. Where both sides of a branch are executed, a longer run shares
// the cost of one closer look.
import constants::BEAD_COUNT;
import package::common::bindings::{sharedWorld, batch, places, motions, records};
import package::step::linked::{Moment, Bead, Passage, Passed, passBead, lookCloser, coloured};
import package::constraints::xpbd::{ends, loadEnd};
import package::common::particle::{Place, LINKED};

var<private> statuses: array<u32, BEAD_COUNT>;
var<private> farthests: array<i32, BEAD_COUNT>;

fn beadAt(index: u32) -> Bead {
  return Bead(ends[index], statuses[index], farthests[index]);
}

fn setBead(index: u32, bead: Bead) {
  ends[index] = bead.end;
  statuses[index] = bead.status;
  farthests[index] = bead.farthest;
}

// Beads from `limit` on are not linked, so they never move and are not stored.
fn loadBeads(first: u32, limit: u32) {
  for (var each = 0u; each < BEAD_COUNT; each++) {
    let slot = min(first + each, limit - 1u);
    let status = select(0u, places[slot].status, first + each < limit);
    setBead(each, Bead(loadEnd(slot), status, bitcast<i32>(records[slot].farthestSquared)));
  }
}

fn storeBeads(first: u32) {
  for (var each = 0u; each < BEAD_COUNT; each++) {
    if ((statuses[each] & LINKED) != 0u) {
      places[first + each] = Place(ends[each].position, statuses[each]);
      motions[first + each].displacement = ends[each].displacement;
      records[first + each].farthestSquared = bitcast<f32>(farthests[each]);
    }
  }
}

// `done` counts the batch's steps whose links are solved.
fn momentAfter(done: u32) -> Moment {
  return Moment(sharedWorld, batch.material, batch.firstStep + done, done > 0u, done < batch.steps);
}

@if(!sharesBranches)
fn passBeads(moment: Moment, first: u32) {
  for (var each = 0u; each < BEAD_COUNT; each++) {
    let passed = passBead(moment, first + each, beadAt(each));
    setBead(each, passed.bead);
    if (passed.passage.needsLook) { setBead(each, lookCloser(moment, first + each, passed)); }
  }
}

@if(sharesBranches) var<private> passages: array<Passage, BEAD_COUNT>;

// The same, with one copy of the closer look, which the beads that need it go through in turn.
@if(sharesBranches)
fn passBeads(moment: Moment, first: u32) {
  var waiting = 0u;
  for (var each = 0u; each < BEAD_COUNT; each++) {
    let passed = passBead(moment, first + each, beadAt(each));
    setBead(each, passed.bead);
    passages[each] = passed.passage;
    waiting |= select(0u, 1u << each, passed.passage.needsLook);
  }
  loop {
    if (waiting == 0u) { break; }
    let index = firstTrailingBit(waiting);
    setBead(index, lookCloser(moment, first + index, Passed(beadAt(index), passages[index])));
    waiting &= waiting - 1u;
    continuing { break if (waiting == 0u); }
  }
}

fn colourBeads(moment: Moment, first: u32) {
  for (var each = 0u; each < BEAD_COUNT; each++) { statuses[each] = coloured(moment, first + each, beadAt(each)); }
}

fn passThroughMemory(first: u32, done: u32) {
  let moment = momentAfter(done);
  loadBeads(first, batch.count);
  passBeads(moment, first);
  if (!moment.predicts) { colourBeads(moment, first); }
  storeBeads(first);
}
