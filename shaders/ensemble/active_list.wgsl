// The slots of the flights that have not ended, in no particular order. No result depends on the order.
struct ActiveList {
  count: atomic<u32>,
  slots: array<u32>,
}

@group(1) @binding(0) var<storage, read_write> activeList: ActiveList;
