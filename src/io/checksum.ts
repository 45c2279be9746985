export const CHECKSUM_BYTES = 32;
/** Web Crypto has no streaming hash, so a file is hashed in blocks of this size. */
const BLOCK_BYTES = 2 ** 20;

/**
 * The SHA-256 of the SHA-256 digests of each MiB. It does not depend on how the bytes are divided among calls to
 * `add`.
 */
export class Checksum {
  private readonly block = new Uint8Array(BLOCK_BYTES);
  private filled = 0;
  private readonly digests: ArrayBuffer[] = [];

  static async of(file: Blob, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const checksum = new Checksum();
    for (let start = 0; start < length; start += BLOCK_BYTES)
      await checksum.add(await readBytes(file, start, Math.min(BLOCK_BYTES, length - start)));
    return checksum.finish();
  }

  async add(bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length;) {
      const part = bytes.subarray(done, done + BLOCK_BYTES - this.filled);
      this.block.set(part, this.filled);
      this.filled += part.length;
      done += part.length;
      if (this.filled === BLOCK_BYTES) await this.hashBlock();
    }
  }

  async finish(): Promise<Uint8Array<ArrayBuffer>> {
    if (this.filled > 0) await this.hashBlock();
    return new Uint8Array(await crypto.subtle.digest('SHA-256', await new Blob(this.digests).arrayBuffer()));
  }

  private async hashBlock(): Promise<void> {
    this.digests.push(await crypto.subtle.digest('SHA-256', this.block.subarray(0, this.filled)));
    this.filled = 0;
  }
}

export async function readBytes(file: Blob, start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await file.slice(start, start + length).arrayBuffer());
}
