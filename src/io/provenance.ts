import type { Scene } from '../scene/schema.ts';
import { resultHeader, type ResultSource, type ResultHeader } from './result-header.ts';

/** What it takes to make a result again. */
export interface Provenance extends ResultHeader {
  seed: number;
  /** s; of a state. */
  time?: number;
  scene: unknown;
}

/** Names the provenance within a file. */
export const PROVENANCE_KEY = 'halftwist';
/** A longer list, such as the rows of an imported table, would outweigh the result that it describes. */
const MAX_LIST_LENGTH = 10_000;

async function fingerprint(list: (number | number[])[]): Promise<object> {
  const width = [list[0]].flat().length;
  const numbers = new Float64Array(width * list.length);
  for (const [at, item] of list.entries()) numbers.set(typeof item === 'number' ? [item] : item, width * at);
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', numbers));
  return {
    entries: list.length,
    sha256: Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join(''),
  };
}

async function withLongListsHashed(value: unknown): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) && value.length > MAX_LIST_LENGTH && typeof [value[0]].flat()[0] === 'number')
    return fingerprint(value as number[]);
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
    ...resultHeader('halftwist-provenance', origin),
    seed: scene.seed,
    ...details,
    scene: await withLongListsHashed(scene),
  };
}

/** One line of ASCII JSON in which users' text cannot end an XML element, an XML comment or a PLY header. */
export function escapedJson(provenance: Provenance): string {
  return JSON.stringify(provenance).replaceAll(
    /[^ -~]|[<>&_]|(?<=-)-/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The file that goes beside one whose format has no room for its provenance. */
export function sidecarOf(name: string, provenance: Provenance): { name: string; chunks: string[] } {
  return { name: `${name}.meta.json`, chunks: [`${JSON.stringify(provenance, null, 2)}\n`] };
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

/** A PNG's signature and header chunk. */
const PNG_HEADER_BYTES = 33;

/** The parts of the same PNG with a text chunk added. */
export function pngWithProvenance(
  png: Uint8Array<ArrayBuffer>,
  provenance: Provenance,
): Uint8Array<ArrayBuffer>[] {
  const typed = new TextEncoder().encode(`tEXt${PROVENANCE_KEY}\0${escapedJson(provenance)}`);
  const chunk = new Uint8Array(typed.length + 8);
  const view = new DataView(chunk.buffer);
  view.setUint32(0, typed.length - 4);
  chunk.set(typed, 4);
  view.setInt32(typed.length + 4, crc32(typed));
  return [png.subarray(0, PNG_HEADER_BYTES), chunk, png.subarray(PNG_HEADER_BYTES)];
}
