struct ListedLink {
  one: u32,
  other: u32,
  kind: u32,
  startLength: f32, // m
}
