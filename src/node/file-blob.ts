import { fstatSync, openSync, readSync } from 'node:fs';

type Readable = Pick<Blob, 'size' | 'slice' | 'arrayBuffer' | 'text'>;

function part(descriptor: number, start: number, size: number): Blob {
  const within = (at: number): number => Math.max(0, Math.min(size, at < 0 ? size + at : at));
  const blob: Readable = {
    size,
    slice: (from = 0, to = size) =>
      part(descriptor, start + within(from), Math.max(0, within(to) - within(from))),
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
 * As much of a Blob as the readers use, over a file that stays open until the process ends. Node's own
 * `openAsBlob` gets sizes wrong from 4 GiB on, and does not say why a file cannot be opened.
 */
export function fileBlob(path: string): Blob {
  const descriptor = openSync(path, 'r');
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  return part(descriptor, 0, stats.size);
}
