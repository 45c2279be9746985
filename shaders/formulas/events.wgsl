// The scene's own events, which end a flight when a condition comes true.
import constants::{BISECTIONS, LANDING_EVENTS};
import package::common::bindings::World;
import package::common::particle::{FLYING, LANDED, ESCAPED};
import package::common::zones::{Segment, EVENT_SHIFT, EVENT_BITS};
import package::formulas::path::{pathOf, stateAt};
import package::generated::events::firstTrue;
import package::step::events::StepEnd;
import package::step::observe::ObservedState;
import package::step::types::{StepContext, Outcome};

fn eventZone(world: World, state: ObservedState) -> u32 {
  return firstTrue(world.events, state) * (1u << EVENT_SHIFT);
}

// An event takes the place of the step's landing or escape if its condition holds by then.
fn withEvent(context: StepContext, end: StepEnd, segment: Segment, outcome: Outcome) -> Outcome {
  let conditions = context.world.events;
  let path = pathOf(context, end, segment, outcome);
  var event = select(firstTrue(conditions, path.end), (segment.endZone & EVENT_BITS) >> EVENT_SHIFT, outcome.fate == FLYING);
  if (event == 0u) { return outcome; }

  var part = 1.0;
  var width = 1.0;
  for (var round = 0u; round < BISECTIONS; round++) {
    width *= 0.5;
    let earlier = firstTrue(conditions, stateAt(path, part - width));
    event = select(event, earlier, earlier != 0u);
    part -= select(0.0, width, earlier != 0u);
  }
  let state = stateAt(path, part);
  // Bit n of LANDING_EVENTS is set if event n lands.
  let fate = select(ESCAPED, LANDED, ((LANDING_EVENTS >> event) & 1u) != 0u);
  return Outcome(fate, part * path.fraction, state.position, state.velocity, event);
}
