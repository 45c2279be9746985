import type { ExportedFile } from '../../io/export.ts';
import type { FileChunk } from '../../io/write/table.ts';

/** The destination of a file. The file does not appear before `commit`. */
export interface Sink {
  /** Appends the chunk, or writes it at `position`, in bytes. */
  write(chunk: FileChunk, position?: number): Promise<void>;
  commit(): Promise<void>;
  discard(): Promise<void>;
  readonly name: string;
}

type SaveFilePicker = (options: {
  suggestedName: string;
}) => Promise<FileSystemFileHandle & { remove?(): Promise<void> }>;

/** How long a download's object URL is kept, since the browser reads it some time after the click. */
const URL_LIFETIME_MS = 60_000;

/** Collects the file in a Blob, which the browser keeps outside the JavaScript heap, and then downloads it. */
export function downloadSink(name: string): Sink {
  let parts: Blob[] = [];
  let size = 0;
  return {
    name,
    async write(chunk, position = size): Promise<void> {
      const part = new Blob([chunk]);
      if (position >= size) parts.push(new Blob([new Uint8Array(position - size), part]));
      else {
        const whole = new Blob(parts);
        parts = [whole.slice(0, position), part, whole.slice(position + part.size)];
      }
      size = Math.max(size, position + part.size);
    },
    async commit(): Promise<void> {
      const file = new Blob(parts);
      // A browser that has run out of Blob storage reports it only when a Blob is read.
      await file.slice(-1).arrayBuffer();
      const href = URL.createObjectURL(file);
      Object.assign(document.createElement('a'), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MS);
    },
    discard: async () => void (parts = []),
  };
}

/**
 * Shows a save dialog and streams to disk, or downloads if the browser cannot. It rejects with an AbortError if the
 * user cancels the dialog.
 */
export async function streamingSink(name: string): Promise<Sink> {
  const { showSaveFilePicker } = globalThis as { showSaveFilePicker?: SaveFilePicker };
  const handle = await showSaveFilePicker?.({ suggestedName: name }).catch((error: unknown) => {
    // A cross-origin iframe may not show the dialog.
    if ((error as Error).name !== 'SecurityError') throw error;
  });
  if (!handle) return downloadSink(name);
  const isNew = (await handle.getFile()).size === 0;
  const file = await handle.createWritable();
  return {
    name: handle.name,
    write: (data, position) => file.write(position === undefined ? data : { type: 'write', data, position }),
    commit: () => file.close(),
    async discard(): Promise<void> {
      await file.abort();
      if (isNew) await handle.remove?.();
    },
  };
}

export async function download({ name, chunks }: ExportedFile): Promise<void> {
  const sink = downloadSink(name);
  for await (const chunk of chunks) await sink.write(chunk);
  await sink.commit();
}
