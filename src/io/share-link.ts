import { InputError } from '../core/errors.ts';
import { LIMITS } from '../scene/limits.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';

/** Link format 1: this prefix, then the scene's JSON, zlib-compressed (so it has a checksum), in base64url. */
const PREFIX = 'v1.';
/** The start of a link whose scene has its long lists in the sender's browser. */
export const STORED_PREFIX = 'stored.';
/** A browser inflates each input chunk at once, to as much as 1,000 times its size, so the chunks are kept small. */
const INFLATE_CHUNK_BYTES = 4096;

export function isShareCode(fragment: string): boolean {
  return /^v\d+\./.test(fragment);
}

function requireLinkSize(bytes: number, characters = 0): void {
  const excess =
    bytes > LIMITS.linkSceneBytes
      ? `The link's scene is over ${LIMITS.linkSceneBytes / 1e6} MB`
      : characters > LIMITS.linkCharacters &&
        `The link is over ${LIMITS.linkCharacters.toLocaleString('en')} characters long`;
  if (excess) throw new InputError(`${excess}. Share the scene as a file.`);
}

/** Encodes a scene, or the JSON of another part of a link. It throws if the link would be too large to open. */
export async function encodeShareCode(document: object): Promise<string> {
  const json = new Blob([JSON.stringify(document)]);
  requireLinkSize(json.size);
  const compressed = json.stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const code = PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  requireLinkSize(json.size, code.length);
  return code;
}

async function inflateJson(base64url: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(base64url.replaceAll('-', '+').replaceAll('_', '/')), (char) =>
    char.charCodeAt(0),
  );
  let offset = 0;
  const compressed = new ReadableStream<BufferSource>({
    pull: (controller) =>
      offset < bytes.length
        ? controller.enqueue(bytes.subarray(offset, (offset += INFLATE_CHUNK_BYTES)))
        : controller.close(),
  });
  let size = 0;
  const sizeLimit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > LIMITS.linkSceneBytes) controller.error();
      else controller.enqueue(chunk);
    },
  });
  const inflated = compressed.pipeThrough(new DecompressionStream('deflate')).pipeThrough(sizeLimit);
  return new Response(inflated).json().finally(() => requireLinkSize(size));
}

export async function decodeLinkJson(code: string): Promise<unknown> {
  requireLinkSize(0, code.length);
  if (!code.startsWith(PREFIX)) throw new InputError('The link was made by a newer Halftwist than this one.');
  return inflateJson(code.slice(PREFIX.length)).catch((error: unknown) => {
    throw error instanceof InputError ? error : new InputError('The link is damaged or was cut short.');
  });
}

/** Decodes a fragment's scene, and ignores the parts that follow it. */
export async function decodeShareCode(fragment: string): Promise<Scene> {
  return parseScene(await decodeLinkJson(fragment.split('&')[0]!));
}
