// A Poincaré section: lists each instant at which a formula of a free particle's state rises through zero.
import constants::BISECTIONS;
import package::common::particle::{FLYING, INVALID, hasFlag};
import package::common::zones::{Segment, ABOVE_SECTION};
import package::formulas::path::{pathOf, stateAt};
import package::generated::observable::{Parameters, value};
import package::step::events::StepEnd;
import package::step::observe::ObservedState;
import package::step::types::{StepContext, Outcome};

struct SectionRow {
  position: vec3f, // m
  slot: u32,
  velocity: vec3f, // m/s
  energy: f32, // m²/s²
  // The steps before the one that crossed, and the part of that step until the crossing.
  stepsTaken: u32,
  fraction: f32,
}

// The rows are in no particular order. `count` goes on counting once they are full.
struct SectionRows {
  count: atomic<u32>,
  rows: array<SectionRow>,
}

@group(1) @binding(0) var<storage, read_write> section: SectionRows;
@group(1) @binding(1) var<uniform> formula: Parameters;

// An undefined value counts as above, so that no crossing starts from one.
fn isAbove(state: ObservedState) -> bool {
  let found = value(formula, state);
  return (found.x >= 0.0) | (found.y > 0.0);
}

fn sectionZone(state: ObservedState) -> u32 {
  return select(0u, ABOVE_SECTION, isAbove(state));
}

fn recordCrossing(context: StepContext, end: StepEnd, segment: Segment, outcome: Outcome) {
  var untilFate = outcome;
  @if(!stopsAtFate && !respawns) untilFate.fate = FLYING;
  let path = pathOf(context, end, segment, untilFate);
  let endsAbove = select(isAbove(path.end), hasFlag(segment.endZone, ABOVE_SECTION), untilFate.fate == FLYING);
  if (hasFlag(segment.startZone, ABOVE_SECTION) | !endsAbove | (outcome.fate == INVALID)) { return; }

  var part = 1.0;
  var width = 1.0;
  for (var round = 0u; round < BISECTIONS; round++) {
    width *= 0.5;
    part -= select(0.0, width, isAbove(stateAt(path, part - width)));
  }
  let state = stateAt(path, part);
  if (value(formula, state).y > 0.0) { return; }
  let row = atomicAdd(&section.count, 1u);
  if (row < arrayLength(&section.rows)) {
    section.rows[row] = SectionRow(state.position, context.slot, state.velocity, state.energy, end.stepsTaken - 1u, part * path.fraction);
  }
}
