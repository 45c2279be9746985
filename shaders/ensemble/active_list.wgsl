// The slots of the flights that go on, in no particular order. No result depends on the order.
struct Live {
  count: atomic<u32>,
  slots: array<u32>,
}

@group(1) @binding(0) var<storage, read_write> live: Live;
