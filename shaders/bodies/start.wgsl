// Every body's module has `fn start(forces: Forces, key: LifeKey) -> Start`.
struct Start {
  position: vec3f,
  velocity: vec3f,
  exit: u32,
}
