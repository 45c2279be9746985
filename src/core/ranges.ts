/** Consecutive particles, by id. */
export interface IdRange {
  firstId: number;
  count: number;
}

export function requireRange({ firstId, count }: IdRange, total: number): void {
  if ([firstId, count].every((value) => Number.isInteger(value) && value >= 0) && firstId + count <= total)
    return;
  throw new RangeError(`Cannot reach ${count} particles from id ${firstId}: the simulation has ${total}.`);
}

/** Cuts a range into consecutive chunks of at most `size`. */
export function* chunks({ firstId, count }: IdRange, size: number): Generator<IdRange> {
  for (let done = 0; done < count; done += size) {
    yield { firstId: firstId + done, count: Math.min(size, count - done) };
  }
}
