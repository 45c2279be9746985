import { InputError } from '../scene/errors.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';

/** Link format 1: this prefix, then the scene's JSON, zlib-compressed (so it has a checksum), in base64url. */
const PREFIX = 'v1.';
/** Bounds what a small link can unpack to. */
const MAX_SCENE_BYTES = 16 * 2 ** 20;

export function isShareCode(fragment: string): boolean {
  return /^v\d+\./.test(fragment);
}

/** The part of a link after the `#`. */
export async function encodeShareCode(scene: Scene): Promise<string> {
  const packed = new Blob([JSON.stringify(scene)]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(base64url: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(base64url.replaceAll('-', '+').replaceAll('_', '/')), (char) =>
    char.charCodeAt(0),
  );
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > MAX_SCENE_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .pipeThrough(limited);
  return new Response(unpacked).json().catch((error: unknown) => {
    throw size > MAX_SCENE_BYTES
      ? new InputError(`The link's scene is over ${MAX_SCENE_BYTES / 2 ** 20} MiB.`)
      : error;
  });
}

export async function decodeShareCode(code: string): Promise<Scene> {
  if (!code.startsWith(PREFIX)) throw new InputError('The link was made by a newer Halftwist than this one.');
  const document = await unpack(code.slice(PREFIX.length)).catch((error: unknown) => {
    throw error instanceof InputError ? error : new InputError('The link is damaged or was cut short.');
  });
  return parseScene(document);
}
