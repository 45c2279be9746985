import type { StructDefinition } from 'webgpu-utils';

type PackedColumn = Float32Array | Float64Array | Int32Array | Uint32Array | Uint8Array;

/** A host copy of an array of WGSL structs, whose members are all 32 bits wide. */
export class StructArray {
  readonly layout: StructDefinition;
  /** The 32-bit words in one struct. */
  readonly stride: number;
  readonly length: number;
  /** These two view the same bytes. */
  readonly floats: Float32Array<ArrayBuffer>;
  readonly words: Uint32Array<ArrayBuffer>;

  /** `source` is the bytes to view, or a number of zeroed structs. */
  constructor(layout: StructDefinition, source: ArrayBuffer | number) {
    const bytes = typeof source === 'number' ? new ArrayBuffer(layout.size * source) : source;
    this.layout = layout;
    this.stride = layout.size / 4;
    this.length = bytes.byteLength / layout.size;
    this.floats = new Float32Array(bytes);
    this.words = new Uint32Array(bytes);
  }

  /** The index into `floats` or `words` at which a member of one struct starts. */
  at(index: number, member: string): number {
    return index * this.stride + this.layout.fields[member]!.offset / 4;
  }

  /** Copies a member of every struct to a packed array of `width` numbers a row, from `firstRow` on. */
  readMember(member: string, column: PackedColumn, width: number, firstRow: number): void {
    const [source, first, { stride, length }] = [this.viewFor(column), this.at(0, member), this];
    for (let index = 0; index < length; index++)
      for (let lane = 0; lane < width; lane++)
        column[(firstRow + index) * width + lane] = source[first + index * stride + lane]!;
  }

  /** The inverse of `readMember`. */
  writeMember(member: string, column: PackedColumn, width: number, firstRow: number): void {
    const [target, first, { stride, length }] = [this.viewFor(column), this.at(0, member), this];
    for (let index = 0; index < length; index++)
      for (let lane = 0; lane < width; lane++)
        target[first + index * stride + lane] = column[(firstRow + index) * width + lane]!;
  }

  private viewFor(column: ArrayBufferView): Float32Array | Uint32Array {
    return column instanceof Float32Array || column instanceof Float64Array ? this.floats : this.words;
  }
}
