// The module of each type of body has `struct Parameters`, and
// `fn initialState(body: Parameters, forces: Forces, key: RandomKey) -> InitialState`.
struct InitialState {
  position: vec3f, // m
  velocity: vec3f, // m/s
  // An index into EXITS in src/scene/bodies/exits.ts, or NO_EXIT.
  exit: u32,
  linked: bool,
  // The particle's inverse mass over its body's: 1 unless masses are listed, and 0 for a pin.
  inverseMassScale: f32,
}
