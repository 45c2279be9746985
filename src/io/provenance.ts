import type { Scene } from '../scene/schema.ts';
import { packList } from './packed-list.ts';
import { resultHeader, type ResultSource, type ResultHeader } from './result-header.ts';

/** The metadata that is needed to reproduce a result. */
export interface Provenance extends ResultHeader {
  seed: number;
  /** The simulated time of a state, in s. */
  time?: number;
  scene: unknown;
}

export const PROVENANCE_FORMAT = 'halftwist-provenance';
/** The metadata key under which a file stores its provenance. */
export const PROVENANCE_KEY = 'halftwist';
/** A longer list, such as an imported table, is replaced by its hash, or it would be larger than the result itself. */
const MAX_LIST_LENGTH = 10_000;

export async function sha256Of(data: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', data));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

async function hashList(list: (number | number[])[]): Promise<object> {
  return { entries: list.length, sha256: await sha256Of(packList(list).numbers) };
}

export async function withLongListsHashed(value: unknown): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) && value.length > MAX_LIST_LENGTH && typeof [value[0]].flat()[0] === 'number')
    return hashList(value as number[]);
  const entries: [string, unknown][] = [];
  for (const [key, child] of Object.entries(value)) entries.push([key, await withLongListsHashed(child)]);
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** `details` say which result of the scene this is, such as `steps` and `time`. */
export async function provenanceOf(
  origin: ResultSource,
  scene: Scene,
  details: object = {},
): Promise<Provenance> {
  return {
    ...resultHeader(PROVENANCE_FORMAT, origin),
    seed: scene.seed,
    ...details,
    scene: await withLongListsHashed(scene),
  };
}

/** One line of ASCII JSON, escaped so that a scene's text cannot end an XML element, an XML comment or a PLY header. */
export function escapedJson(provenance: Provenance): string {
  return JSON.stringify(provenance).replaceAll(
    /[^ -~]|[<>&_]|(?<=-)-/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function sidecarName(name: string): string {
  return `${name}.meta.json`;
}

/** The `.meta.json` file that goes beside a file whose format has no place for metadata. */
export function sidecarOf(name: string, provenance: Provenance): { name: string; chunks: Iterable<string> } {
  // The text is made when it is read, since writing trajectories adds to their provenance.
  function* text(): Generator<string> {
    yield `${JSON.stringify(provenance, null, 2)}\n`;
  }
  return { name: sidecarName(name), chunks: { [Symbol.iterator]: text } };
}

export function svgWithProvenance(svg: string, provenance: Provenance): string {
  return svg.replace('>', () => `><metadata>${escapedJson(provenance)}</metadata>`);
}

function crc32(bytes: Uint8Array): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/** The length of a PNG's signature and IHDR chunk. */
const PNG_HEADER_BYTES = 33;

/** Inserts the provenance into a PNG as a tEXt chunk. The parts are to be written one after another. */
export function pngWithProvenance(
  png: Uint8Array<ArrayBuffer>,
  provenance: Provenance,
): Uint8Array<ArrayBuffer>[] {
  const typeAndData = new TextEncoder().encode(`tEXt${PROVENANCE_KEY}\0${escapedJson(provenance)}`);
  const chunk = new Uint8Array(typeAndData.length + 8);
  const view = new DataView(chunk.buffer);
  view.setUint32(0, typeAndData.length - 4);
  chunk.set(typeAndData, 4);
  view.setInt32(typeAndData.length + 4, crc32(typeAndData));
  return [png.subarray(0, PNG_HEADER_BYTES), chunk, png.subarray(PNG_HEADER_BYTES)];
}

/** The provenance as comments that begin with `marker`. Readers limit a line's length and trim it, so the JSON is split and its spaces escaped. */
export function provenanceComments(marker: string, provenance: Provenance): string[] {
  const parts = escapedJson(provenance)
    .replaceAll(' ', '\\u0020')
    // In OBJ a backslash at the end of a line would join the next to it.
    .match(/.{0,199}[^\\]|\\+.?/g)!;
  return parts.map((part) => `${marker} ${PROVENANCE_KEY} ${part}`);
}
