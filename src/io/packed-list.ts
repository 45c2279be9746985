// A scene's long list of numbers, vectors or faces as one typed array.

export type LongList = readonly (number | readonly number[])[];

export interface PackedList {
  /** The length of the longest entry, or 0 in a list of plain numbers. */
  width: number;
  /** A shorter entry, such as a triangle among quads, is filled up with NaN, which no scene holds. */
  numbers: Float64Array<ArrayBuffer>;
}

export function packList(list: LongList): PackedList {
  const width = list.reduce<number>(
    (most, entry) => Math.max(most, typeof entry === 'number' ? 0 : entry.length),
    0,
  );
  const numbers = new Float64Array(list.length * (width || 1)).fill(NaN);
  for (const [row, entry] of list.entries())
    if (typeof entry === 'number') numbers[row] = entry;
    else numbers.set(entry, row * width);
  return { width, numbers };
}

export function unpackList({ width, numbers }: PackedList): LongList {
  if (width === 0) return Array.from(numbers);
  return Array.from({ length: numbers.length / width }, (_, row) => {
    let end = (row + 1) * width;
    while (end > row * width && Number.isNaN(numbers[end - 1])) end--;
    return Array.from(numbers.subarray(row * width, end));
  });
}
