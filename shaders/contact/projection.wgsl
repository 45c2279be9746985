// Solves simultaneous contacts exactly: finds the vector nearest to a given one that enters none of the gathered surfaces.
// In three dimensions at most three surfaces carry a load, so the answer lies on a face, an edge or a corner.
import constants::CONTACT_SKIN;
import package::contact::surfaces::{surfaces, normalSpeeds, gathered, gatheredCount};

// Normals whose angle has a squared sine below this count as parallel.
const PARALLEL = 1e-10;

struct Projection {
  vector: vec3f,
  // The number of loaded surfaces, and their indices.
  count: u32,
  indices: vec3u,
  // The basis that is dual to their normals, with a column of zeros for each that is missing. So `correction * duals`
  // splits a correction into the loads along the normals.
  duals: mat3x3f,
}

fn enters(vector: vec3f, surface: vec4f, tolerance: f32) -> bool {
  @if(movingColliders) return dot(vector, surface.xyz) + surface.w < -tolerance - CONTACT_SKIN * abs(surface.w);
  @else return dot(vector, surface.xyz) + surface.w < -tolerance;
}

// A `gapScale` of 1 projects a move, which may close a gap and must undo an overlap. One of 0 projects a velocity.
fn gatheredSurface(entry: u32, gapScale: f32) -> vec4f {
  let surface = surfaces[gathered[entry]] * vec4f(1.0, 1.0, 1.0, gapScale);
  @if(movingColliders) return vec4f(surface.xyz, select(surface.w, -normalSpeeds[gathered[entry]], gapScale == 0.0));
  @else return surface;
}

// Seidel's incremental method: a surface that the answer so far enters must be loaded, so solve again within it.
fn project(wanted: vec3f, gapScale: f32) -> Projection {
  let tolerance = CONTACT_SKIN * dot(abs(wanted), vec3f(1.0));
  var result = Projection(wanted, 0u, vec3u(), mat3x3f());
  for (var i = 0u; i < gatheredCount; i++) {
    let a = gatheredSurface(i, gapScale);
    if (!enters(result.vector, a, tolerance)) { continue; }
    result = Projection(wanted - (dot(wanted, a.xyz) + a.w) * a.xyz, 1u, vec3u(gathered[i]), mat3x3f(a.xyz, vec3f(), vec3f()));

    for (var j = 0u; j < i; j++) {
      let b = gatheredSurface(j, gapScale);
      let edge = cross(a.xyz, b.xyz);
      let sineSquared = dot(edge, edge);
      if (!enters(result.vector, b, tolerance) | (sineSquared < PARALLEL)) { continue; }
      let scaledEdge = edge * (1.0 / sineSquared);
      let duals = mat3x3f(cross(b.xyz, scaledEdge), cross(scaledEdge, a.xyz), vec3f());
      let onEdge = dot(wanted, edge) * scaledEdge - duals * vec3f(a.w, b.w, 0.0);
      result = Projection(onEdge, 2u, vec3u(gathered[i], gathered[j], gathered[j]), duals);

      for (var k = 0u; k < j; k++) {
        let c = gatheredSurface(k, gapScale);
        let volume = dot(edge, c.xyz);
        if (!enters(result.vector, c, tolerance) | (volume * volume < PARALLEL * sineSquared)) { continue; }
        let inverse = mat3x3f(cross(b.xyz, c.xyz), cross(c.xyz, a.xyz), edge) * (1.0 / volume);
        result = Projection(inverse * -vec3f(a.w, b.w, c.w), 3u, vec3u(gathered[i], gathered[j], gathered[k]), inverse);
      }
    }
  }
  return result;
}
