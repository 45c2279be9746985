// Listed links, sorted by colour.
import package::constraints::xpbd::solveLink;
import package::constraints::bindings::plan;
import package::constraints::parameters::ListedLink;

@group(1) @binding(3) var<storage, read> listedLinks: array<ListedLink>;

fn itemsIn(stage: u32) -> u32 {
  return plan.stages[stage].items;
}

fn solveItem(stage: u32, item: u32, firstIteration: bool) {
  let run = plan.stages[stage].run;
  let first = plan.stages[stage].firstLink + item * run;
  for (var index = first; index < first + run; index++) {
    let link = listedLinks[index];
    var kind = plan.kinds[link.kind];
    kind.restLength = select(kind.restLength, link.startLength, kind.restLength < 0.0);
    solveLink(link.one, link.other, kind, index, firstIteration);
  }
}
