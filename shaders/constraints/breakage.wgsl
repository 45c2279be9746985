// Whether a link has broken. src/scene/constraints/breakage.ts explains the addresses and the paths.
import package::common::bindings::records;

fn isIntact(address: u32) -> bool {
  return ((records[address / 32u].brokenLinks >> (address % 32u)) & 1u) == 0u;
}

fn holds(paths: vec4u) -> bool {
  return (isIntact(paths.x) & isIntact(paths.y)) | (isIntact(paths.z) & isIntact(paths.w));
}
