// `startEnergy` is the energy per unit mass with which the present life began, in m²/s².
import package::accumulators::step::StepSample;
import package::generated::columns::Accumulated;

fn restart(before: Accumulated, energy: f32) -> Accumulated {
  var columns = before;
  columns.startEnergy = energy;
  return columns;
}

fn update(before: Accumulated, step: StepSample) -> Accumulated {
  return before;
}
