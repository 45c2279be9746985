import { chunks } from '../../core/ranges.ts';
import { escapedJson, PROVENANCE_KEY, type Provenance } from '../provenance.ts';
import {
  cellsOf,
  ROWS_PER_CHUNK,
  numberTypeOf,
  type CellBlock,
  type FileChunk,
  type Attribute,
  type ExportTable,
} from './table.ts';

type ValueChunks = AsyncIterable<Attribute['values']> | Iterable<Attribute['values']>;

const SECTIONS = { vertex: 'Verts', line: 'Lines', face: 'Polys' } as const;
/** Bytes per call of `String.fromCharCode`: few enough for its arguments, and a multiple of 3 for base64. */
const BYTES_PER_CALL = 3 * 4096;

function fileHeader(type: string, provenance: Provenance): string {
  return `<?xml version="1.0"?>
<!-- ${PROVENANCE_KEY} ${escapedJson(provenance)} -->
<VTKFile type="${type}" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<${type}>\n`;
}

/**
 * Writes a DataArray with the name and type of `attribute`: its length in bytes and then its values, in base64 so
 * that the file stays valid XML.
 */
async function* dataArray(
  attribute: Attribute,
  rows: number,
  valueChunks: ValueChunks,
): AsyncGenerator<string> {
  const width = attribute.components?.length ?? 1;
  yield `<DataArray type="${numberTypeOf(attribute).vtk}" Name="${attribute.name}" NumberOfComponents="${width}" format="binary">`;
  const latin1 = (bytes: Uint8Array): string => Reflect.apply(String.fromCharCode, null, bytes) as string;
  const length = BigUint64Array.of(BigInt(rows * width * attribute.values.BYTES_PER_ELEMENT));
  let pending = latin1(new Uint8Array(length.buffer));
  for await (const { buffer, byteOffset, byteLength } of valueChunks) {
    for (const { firstId, count } of chunks({ firstId: byteOffset, count: byteLength }, BYTES_PER_CALL))
      pending += latin1(new Uint8Array(buffer, firstId, count));
    const encodable = pending.length - (pending.length % 3);
    yield btoa(pending.slice(0, encodable));
    pending = pending.slice(encodable);
  }
  yield `${btoa(pending)}</DataArray>\n`;
}

function* indices(count: number, indexAt: (index: number) => number): Generator<Uint32Array> {
  for (const range of chunks({ firstId: 0, count }, ROWS_PER_CHUNK))
    yield new Uint32Array(range.count).map((_, index) => indexAt(range.firstId + index));
}

function total(blocks: readonly CellBlock[], perCell: (cells: CellBlock) => number = () => 1): number {
  return blocks.reduce((sum, cells) => sum + cells.count * perCell(cells), 0);
}

async function* cellArrays(blocks: readonly CellBlock[]): AsyncGenerator<string> {
  function* connectivity(): Generator<Uint32Array> {
    for (const block of blocks)
      yield* indices(block.count * block.pointsPerCell, (index) =>
        block.rowAt(Math.floor(index / block.pointsPerCell), index % block.pointsPerCell),
      );
  }
  function* offsets(): Generator<Uint32Array> {
    let before = 0;
    for (const { count, pointsPerCell } of blocks) {
      yield* indices(count, (cell) => before + (cell + 1) * pointsPerCell);
      before += count * pointsPerCell;
    }
  }
  const values = new Uint32Array();
  yield* dataArray(
    { name: 'connectivity', values },
    total(blocks, ({ pointsPerCell }) => pointsPerCell),
    connectivity(),
  );
  yield* dataArray({ name: 'offsets', values }, total(blocks), offsets());
}

function fieldData(provenance: Provenance): string {
  // VTK stores a string as the decimal codes of its bytes.
  const codes = new TextEncoder().encode(`${escapedJson(provenance)}\0`).join(' ');
  const time =
    provenance.time === undefined
      ? ''
      : `<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">${provenance.time}</DataArray>\n`;
  return `<FieldData>\n${time}<Array type="String" Name="${PROVENANCE_KEY}" NumberOfTuples="1" format="ascii">${codes}</Array>\n</FieldData>\n`;
}

/** VTP stores each attribute contiguously, so the table is read once for each attribute. */
export async function* vtpChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  let attributes: Attribute[] = [];
  for await (const group of table.rowGroups()) {
    ({ attributes } = group);
    break;
  }
  async function* chunksOf(attribute: Attribute): AsyncGenerator<Attribute['values']> {
    const index = attributes.indexOf(attribute);
    if (attribute.values.length === table.rows * (attribute.components?.length ?? 1)) yield attribute.values;
    else for await (const group of table.rowGroups()) yield group.attributes[index]!.values;
  }
  const allCells = await cellsOf(table);
  const sections = Object.entries(SECTIONS).map(
    ([kind, name]) => [name, allCells.filter((cells) => cells.kind === kind)] as const,
  );
  const counts = sections.map(([name, blocks]) => ` NumberOf${name}="${total(blocks)}"`).join('');
  const position = attributes.find(({ name }) => name === 'position')!;

  yield `${fileHeader('PolyData', provenance)}${fieldData(provenance)}<Piece NumberOfPoints="${table.rows}"${counts}>\n`;
  yield attributes.some(({ name }) => name === 'velocity')
    ? '<PointData Vectors="velocity">\n'
    : '<PointData>\n';
  for (const attribute of attributes)
    if (attribute !== position) yield* dataArray(attribute, table.rows, chunksOf(attribute));
  yield '</PointData>\n<Points>\n';
  yield* dataArray(position, table.rows, chunksOf(position));
  yield '</Points>\n';
  for (const [name, blocks] of sections.filter(([, blocks]) => blocks.length > 0)) {
    yield `<${name}>\n`;
    yield* cellArrays(blocks);
    yield `</${name}>\n`;
  }
  yield '</Piece>\n</PolyData>\n</VTKFile>\n';
}

/** One snapshot in a .pvd series. `file` is relative to the folder of the .pvd. */
export interface SeriesEntry {
  /** The simulated time, in s. */
  time: number;
  file: string;
}

export function pvdText(entries: readonly SeriesEntry[], provenance: Provenance): string {
  const lines = entries.map(({ time, file }) => {
    const name = file.replaceAll(/[&<>"\p{Cc}]/gu, (character) => `&#${character.charCodeAt(0)};`);
    return `<DataSet timestep="${time}" file="${name}"/>\n`;
  });
  return `${fileHeader('Collection', provenance)}${lines.join('')}</Collection>\n</VTKFile>\n`;
}

/** The entries of a file that `pvdText` wrote. */
export function pvdEntries(text: string): SeriesEntry[] {
  return Array.from(text.matchAll(/^<DataSet timestep="([^"]+)" file="([^"]+)"\/>/gm), ([, time, name]) => ({
    time: Number(time),
    file: name!.replaceAll(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code))),
  }));
}
