// Tells the laboratory's files from scenes and tables of starts by their contents, and takes out their JSON.
import { InputError } from '../../core/errors.ts';
import { LIMITS, requireSize } from '../../scene/limits.ts';
import { readBytes } from '../checksum.ts';
import { extensionOf } from '../export.ts';
import { PROVENANCE_KEY } from '../provenance.ts';
import { SIGNATURE_BYTES } from '../read/signatures.ts';
import { decodeText } from '../text-encoding.ts';
import { plainHeading } from './csv.ts';
import type { StudyKind } from './study.ts';

/** A JSON document, which may be a file's provenance, or the text of a study's CSV. */
export type Contents = { document: unknown } | { csv: string; kind: StudyKind };

export const PICTURE_EXTENSIONS = ['.svg', '.png'];

/** Every result names its adapter, and no scene has that key. */
const RESULT_SIGNATURE = /^\s*\{[^]*?"adapter"\s*:\s*"/;
/** Headings that together show a CSV's kind. */
const CSV_HEADINGS: [StudyKind, string[]][] = [
  ['sweep', ['value', 'count', 'escaped_share']],
  ['map', ['column', 'row', 'fate', 'fate_time']],
  ['history', ['time', 'energy_error_median']],
];
const PNG_SIGNATURE_BYTES = 8;

async function bytesOf(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  requireSize(file.size, LIMITS.fileBytes);
  return new Uint8Array(await file.arrayBuffer());
}

function pngProvenance(bytes: Uint8Array<ArrayBuffer>): string | undefined {
  const [view, start] = [new DataView(bytes.buffer), `tEXt${PROVENANCE_KEY}\0`];
  // A chunk is its length, its type, its data and a checksum. All but the data have four bytes.
  for (let at = PNG_SIGNATURE_BYTES; at + 12 <= bytes.length; at += 12 + view.getUint32(at)) {
    const chunk = bytes.subarray(at + 4, at + 8 + view.getUint32(at));
    if (decodeText(chunk.subarray(0, start.length)) === start)
      return decodeText(chunk.subarray(start.length));
  }
  return undefined;
}

/** The picture is searched as text, and never parsed or shown. */
function svgProvenance(bytes: Uint8Array): string | undefined {
  return /<metadata[^<>]*>([^<]*)</.exec(decodeText(bytes))?.[1]?.trim();
}

/** Only a section's Parquet is a study. Any other is a table of starts, whose reader reports damage. */
async function sectionProvenance(file: Blob): Promise<Contents | undefined> {
  const { parquetMetadataAsync } = await import('hyparquet');
  try {
    const { key_value_metadata: entries } = await parquetMetadataAsync({
      byteLength: file.size,
      slice: (start, end) => file.slice(start, end).arrayBuffer(),
    });
    const document = JSON.parse(entries!.find(({ key }) => key === PROVENANCE_KEY)!.value!) as object;
    return 'section' in document ? { document } : undefined;
  } catch {
    return undefined;
  }
}

function parseJson(text: string): Contents {
  try {
    return { document: JSON.parse(text) };
  } catch {
    throw new InputError('found a result that is damaged or was cut short');
  }
}

/** Undefined for any file that is not the laboratory's and holds no provenance. */
export async function recognise(file: File): Promise<Contents | undefined> {
  const extension = extensionOf(file.name);
  if (extension === '.parquet') return sectionProvenance(file);
  if (PICTURE_EXTENSIONS.includes(extension)) {
    const json = (extension === '.png' ? pngProvenance : svgProvenance)(await bytesOf(file));
    if (json) return parseJson(json);
    throw new InputError(
      'found a picture without its scene; allowed: one as Halftwist saved it, before any editing',
    );
  }
  const start = decodeText(await readBytes(file, 0, Math.min(file.size, SIGNATURE_BYTES)));
  if (RESULT_SIGNATURE.test(start)) return parseJson(decodeText(await bytesOf(file)));
  const headings = start
    .trimStart()
    .split(/[\r\n]/, 1)[0]!
    .split(/[\t",;|]/)
    .map(plainHeading);
  const [kind] = CSV_HEADINGS.find(([, needed]) => needed.every((each) => headings.includes(each))) ?? [];
  return kind && { kind, csv: decodeText(await bytesOf(file)) };
}
