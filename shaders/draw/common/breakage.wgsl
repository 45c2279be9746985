// Whether a link has broken, for the passes that draw it. src/scene/constraints/breakage.ts explains the addresses.
import package::constraints::parameters::BreakableLink;

// The words in a `Record`, and the place of `brokenLinks` among them. The first is 0 for a body whose links cannot break.
override RECORD_WORDS = 0u;
override BROKEN_LINKS_WORD = 0u;

@group(1) @binding(6) var<storage, read> recordWords: array<u32>;
@group(1) @binding(7) var<storage, read> breakableLinks: array<BreakableLink>;

fn isIntact(address: u32) -> bool {
  if (RECORD_WORDS == 0u) { return true; }
  return ((recordWords[address / 32u * RECORD_WORDS + BROKEN_LINKS_WORD] >> (address % 32u)) & 1u) == 0u;
}
