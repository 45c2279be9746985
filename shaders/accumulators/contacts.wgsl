// `contactAcceleration` is written between steps, by collisions/solve.wgsl.
import package::accumulators::step::StepSample;
import package::generated::columns::Accumulated;

fn restart(before: Accumulated, energy: f32) -> Accumulated {
  var columns = before;
  columns.contactAcceleration = vec3f();
  return columns;
}

fn update(before: Accumulated, step: StepSample) -> Accumulated {
  return before;
}
