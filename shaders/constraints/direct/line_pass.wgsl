// One stage of lines: ropes, or a cloth's rows or columns. `passIndex` is twice the stage, plus 1 where the multipliers
// start from 0. src/scene/constraints/direct/lines.ts explains the stages.
import constants::{LINE_WORKGROUP_SIZE, RUN_LENGTH, MAX_WINDOW, MULTIPLIERS_PER_PARTICLE};
import package::constraints::arguments::{args, passIndex};
import package::constraints::bindings::{LineStage, solver, loadMultipliers, storeMultipliers};
import package::constraints::direct::line::applied;
import package::constraints::direct::neighbours::{Place, placeOf};
import package::constraints::direct::rounds::solveItems;
import package::constraints::endpoint::{endpoints, loadEndpoint, storeEndpoint};

var<private> stage: LineStage;
var<private> window: u32;
var<private> slots: array<u32, RUN_LENGTH>;

// An item is as many lines as the workgroup holds at once.
fn loadLines(place: Place, item: u32) -> u32 {
  let line = item * place.lines + place.line;
  let windowStart = stage.firstParticle + window * MAX_WINDOW;
  // The body's last rope may be short. A thread past the last line reads the first, and stores nothing.
  let lineStart = select(0u, line * stage.spacing, line < stage.count);
  let lineLength = min(stage.length, args.count - lineStart);
  let windowEnd = min(windowStart + MAX_WINDOW, lineLength);
  let first = windowStart + place.run * RUN_LENGTH;
  @if(tears) package::constraints::direct::line::brokenInRun = 0u;
  for (var each = 0u; each < RUN_LENGTH; each++) {
    slots[each] = lineStart + min(first + each, windowEnd - 1u) * stage.stride;
    endpoints[each] = loadEndpoint(slots[each]);
    @if(tears) package::constraints::direct::line::brokenInRun |= u32(!package::constraints::breakage::isIntact(32u * slots[each] + stage.group)) << each;
    applied[each] = loadMultipliers(slots[each] * MULTIPLIERS_PER_PARTICLE + stage.group, passIndex % 2u == 1u);
  }
  // Threads read their neighbours' particles as padding, and must have done so before those are written.
  storageBarrier();
  return select(0u, max(windowEnd, first) - first, line < stage.count);
}

fn storeLines(remaining: u32) {
  for (var each = 0u; each < RUN_LENGTH; each++) {
    if (each < remaining) {
      storeEndpoint(slots[each], endpoints[each]);
      storeMultipliers(slots[each] * MULTIPLIERS_PER_PARTICLE + stage.group, applied[each]);
    }
  }
}

// The workgroups divide the stage's items among them.
@compute @workgroup_size(LINE_WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(num_workgroups) workgroups: vec3u, @builtin(local_invocation_index) thread: u32) {
  let uniformStage = solver.lineStages[passIndex / 2u];
  stage = uniformStage;
  window = workgroupId.y;
  let lines = LINE_WORKGROUP_SIZE / uniformStage.runs;
  let items = (uniformStage.count + lines - 1u) / lines;
  let itemsEach = (items + workgroups.x - 1u) / workgroups.x;
  let firstItem = workgroupId.x * itemsEach;
  if (firstItem >= items) { return; }
  let weights = solver.weights[uniformStage.group];
  solveItems(placeOf(thread, uniformStage.runs), uniformStage.runs, weights, firstItem, min(firstItem + itemsEach, items));
}
