// Every body's module has `struct Parameters` and `fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start`.
struct Start {
  position: vec3f,
  velocity: vec3f,
  exit: u32,
  linked: bool,
  // Scales the body's inverse mass: 1 unless masses are listed, and 0 for a pin.
  lightness: f32,
}
