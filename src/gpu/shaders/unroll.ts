const LOOP = /for \(var (each\w*) = 0u; \1 < (\w+); \1\+\+\) \{/;

/** The index after the brace that closes the block whose text begins at `start`. */
function blockEnd(code: string, start: number): number {
  let at = start;
  for (let depth = 1; depth > 0; at++) depth += Number(code[at] === '{') - Number(code[at] === '}');
  return at;
}

/**
 * Unrolls each loop of the form `for (var each… = 0u; each… < COUNT; each…++)`, where COUNT is a literal or a
 * constant that is one. WGSL has no way to ask for this, and an array that a loop indexes is spilled from the registers.
 */
export function unrolled(code: string): string {
  const found = LOOP.exec(code);
  if (!found) return code;
  const [head, name, bound] = found;
  const count = Number.parseInt(new RegExp(`const ${bound} = (\\d+)u;`).exec(code)?.[1] ?? bound!);
  if (Number.isNaN(count)) throw new Error(`A loop over ${name} cannot be unrolled: ${bound} is no literal.`);
  const start = found.index + head.length;
  const end = blockEnd(code, start);
  const rounds = Array.from(
    { length: count },
    (_, round) => `{ const ${name} = ${round}u;${code.slice(start, end)}`,
  );
  return unrolled(code.slice(0, found.index) + rounds.join('\n') + code.slice(end));
}
