// Listed links, which the host has sorted into stages by graph colouring. A work item is one link, or a serial run of
// those that were left without a colour.
import package::constraints::bindings::solver;
import package::constraints::parameters::{ListedLink, BreakableLink};
import package::constraints::xpbd::solveLink;

@if(tears) @group(1) @binding(3) var<storage, read> listedLinks: array<BreakableLink>;
@if(!tears) @group(1) @binding(3) var<storage, read> listedLinks: array<ListedLink>;

fn workItemsIn(stage: u32) -> u32 {
  return solver.stages[stage].workItems;
}

fn solveWorkItem(stage: u32, item: u32, firstIteration: bool) {
  let links = solver.stages[stage].linksPerItem;
  let first = solver.stages[stage].firstLink + item * links;
  for (var index = first; index < first + links; index++) {
    let link = listedLinks[index];
    var params = solver.groups[link.group];
    params.restLength = select(params.restLength, link.startLength, params.restLength < 0.0);
    @if(tears) if (package::constraints::breakage::holds(link.paths)) { solveLink(link.a, link.b, params, index, firstIteration); }
    @if(!tears) solveLink(link.a, link.b, params, index, firstIteration);
  }
}
