import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../core/errors.ts';

/** Decodes UTF-8, or UTF-16 with a byte-order mark, and drops the mark. The options are those of TextDecoder. */
export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? undefined, options).decode(bytes);
}

/** Refuses malformed bytes, since replacement characters would silently change the names in a scene. */
export function decodeJsonText(bytes: Uint8Array): string {
  try {
    return decodeText(bytes, { fatal: true });
  } catch {
    throw new InputError('found bytes that are not text; allowed: JSON in UTF-8 or UTF-16');
  }
}
