// The finite-time Lyapunov exponent: the logarithm of the tangent map's largest singular value, over the time.
import constants::NO_VALUE;
import package::accumulators::tangent::LOST;
import package::common::formula::{LN_2, logarithm};
import package::generated::columns::Accumulated;

// The singular value is found from this power of 2 of the Cauchy–Green tensor, to within 0.03%.
const SQUARINGS = 8u;

// A symmetric 6 × 6 matrix, in blocks.
struct Symmetric {
  upperLeft: mat3x3f,
  upperRight: mat3x3f,
  lowerRight: mat3x3f,
}

// MᵀM, for the matrix M with these blocks.
fn gramOf(upperLeft: mat3x3f, upperRight: mat3x3f, lowerLeft: mat3x3f, lowerRight: mat3x3f) -> Symmetric {
  return Symmetric(
    transpose(upperLeft) * upperLeft + transpose(lowerLeft) * lowerLeft,
    transpose(upperLeft) * upperRight + transpose(lowerLeft) * lowerRight,
    transpose(upperRight) * upperRight + transpose(lowerRight) * lowerRight,
  );
}

fn traceOf(matrix: Symmetric) -> f32 {
  let sum = matrix.upperLeft + matrix.lowerRight;
  return sum[0].x + sum[1].y + sum[2].z;
}

// In 1/s. It is 0 before the first step.
fn exponentOf(columns: Accumulated) -> f32 {
  var blocks = array<mat3x3f, 4>();
  for (var each = 0u; each < 12u; each++) {
    blocks[2u * (each % 2u) + each / 6u][(each / 2u) % 3u] = vec3f(columns.tangent[3u * each], columns.tangent[3u * each + 1u], columns.tangent[3u * each + 2u]);
  }
  var power = gramOf(blocks[0], blocks[1], blocks[2], blocks[3]);
  let size = traceOf(power);
  // With Tₙ the trace of the nth power, the largest eigenvalue is about (T₂ₙ/Tₙ)^(1/n), even if it is repeated.
  var logEigenvalue = logarithm(size);
  var weight = 1.0;
  for (var round = 0u; round <= SQUARINGS; round++) {
    let scale = 1.0 / traceOf(power);
    let upperRight = power.upperRight * scale;
    power = gramOf(power.upperLeft * scale, upperRight, transpose(upperRight), power.lowerRight * scale);
    weight *= select(0.5, 1.0, round == SQUARINGS);
    logEigenvalue += weight * logarithm(traceOf(power));
  }
  let scale = columns.tangentScale;
  let exponent = select((0.5 * logEigenvalue + scale.y * LN_2) / (scale.w - scale.z), 0.0, scale.w == scale.z);
  // Comparing the bits also catches NaN. The map may overflow in a step that is far too long.
  let isFinite = bitcast<u32>(size) - 1u < 0x7f7fffffu;
  return select(NO_VALUE, exponent, isFinite & (scale.x != LOST));
}
