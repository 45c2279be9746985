// A rolling ball's `orientation`, a quaternion, and its `spin`, the angular velocity in rad/s.
import package::accumulators::step::StepSample;
import package::common::angles::{TAU, unitCircle};
import package::generated::columns::Accumulated;

fn restart(before: Accumulated, energy: f32) -> Accumulated {
  var ball = before;
  ball.orientation = vec4f(0.0, 0.0, 0.0, 1.0);
  ball.spin = vec3f();
  return ball;
}

// On a surface the ball rolls without slipping. In the air it keeps its spin.
fn update(before: Accumulated, step: StepSample) -> Accumulated {
  var ball = before;
  let dt = step.context.world.dt;
  let rolling = cross(step.normal, step.shift) * (1.0 / (step.context.properties.material.radius * dt));
  ball.spin = select(ball.spin, rolling, dot(step.normal, step.normal) > 0.5);
  let rate = length(ball.spin);
  let halfAngle = unitCircle(fract(rate * dt * (0.5 / TAU)));
  let axis = ball.spin * (halfAngle.y / (rate + 1e-30));
  let old = ball.orientation;
  let turned = vec4f(halfAngle.x * old.xyz + old.w * axis + cross(axis, old.xyz), halfAngle.x * old.w - dot(axis, old.xyz));
  // One round of Newton's method normalises the quaternion, as a step changes its length only by rounding.
  ball.orientation = turned * (1.5 - 0.5 * dot(turned, turned));
  return ball;
}
