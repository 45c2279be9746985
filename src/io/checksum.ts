export const CHECKSUM_BYTES = 32;
/** Web Crypto hashes only what is in memory at once, so a file is hashed in pieces. */
const PIECE_BYTES = 2 ** 20;

/** The SHA-256 of the SHA-256 digests of each MiB, however the bytes arrive. */
export class Checksum {
  private readonly piece = new Uint8Array(PIECE_BYTES);
  private filled = 0;
  private readonly digests: ArrayBuffer[] = [];

  static async of(file: Blob, length: number): Promise<Uint8Array<ArrayBuffer>> {
    const checksum = new Checksum();
    for (let start = 0; start < length; start += PIECE_BYTES)
      await checksum.add(await bytesOf(file, start, Math.min(PIECE_BYTES, length - start)));
    return checksum.finish();
  }

  async add(bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length;) {
      const part = bytes.subarray(done, done + PIECE_BYTES - this.filled);
      this.piece.set(part, this.filled);
      this.filled += part.length;
      done += part.length;
      if (this.filled === PIECE_BYTES) await this.closePiece();
    }
  }

  async finish(): Promise<Uint8Array<ArrayBuffer>> {
    if (this.filled > 0) await this.closePiece();
    return new Uint8Array(await crypto.subtle.digest('SHA-256', await new Blob(this.digests).arrayBuffer()));
  }

  private async closePiece(): Promise<void> {
    this.digests.push(await crypto.subtle.digest('SHA-256', this.piece.subarray(0, this.filled)));
    this.filled = 0;
  }
}

export async function bytesOf(file: Blob, start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await file.slice(start, start + length).arrayBuffer());
}
