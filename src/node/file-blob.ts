import { fstatSync, openSync, readSync } from 'node:fs';

type ReadableBlob = Pick<Blob, 'size' | 'slice' | 'arrayBuffer' | 'text'>;

function fileSlice(descriptor: number, start: number, size: number): Blob {
  const clamp = (offset: number): number => Math.max(0, Math.min(size, offset < 0 ? size + offset : offset));
  const blob: ReadableBlob = {
    size,
    slice: (from = 0, to = size) =>
      fileSlice(descriptor, start + clamp(from), Math.max(0, clamp(to) - clamp(from))),
    async arrayBuffer() {
      const bytes = new Uint8Array(size);
      for (let done = 0; done < size;) {
        const read = readSync(descriptor, bytes, done, size - done, start + done);
        if (read === 0) throw new Error('the file was cut short while it was being read');
        done += read;
      }
      return bytes.buffer;
    },
    text: async () => new TextDecoder().decode(await blob.arrayBuffer()),
  };
  return blob as Blob;
}

/**
 * Opens a file as the subset of Blob that the readers use. The file stays open until the process ends. Node's own
 * `openAsBlob` gets sizes wrong from 4 GiB on, and does not say why a file cannot be opened.
 */
export function fileBlob(path: string): Blob {
  const descriptor = openSync(path, 'r');
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  return fileSlice(descriptor, 0, stats.size);
}
