import { chunks } from '../../core/ranges.ts';
import { escapedJson, PROVENANCE_KEY, type Provenance } from '../provenance.ts';
import {
  ROWS_PER_CHUNK,
  numberTypeOf,
  type CellBlock,
  type FileChunk,
  type Attribute,
  type ExportTable,
} from './table.ts';

type ValueChunks = AsyncIterable<Attribute['values']> | Iterable<Attribute['values']>;

const SECTIONS = { vertex: 'Verts', line: 'Lines', face: 'Polys' } as const;
/** A multiple of 3, and few enough for one call's arguments. */
const BYTES_PER_CALL = 3 * 4096;

function fileHeader(type: string, provenance: Provenance): string {
  return `<?xml version="1.0"?>
<!-- ${PROVENANCE_KEY} ${escapedJson(provenance)} -->
<VTKFile type="${type}" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<${type}>\n`;
}

/** In base64, which unlike raw bytes leaves the file XML. The numbers follow their length in bytes. */
async function* dataArray(like: Attribute, rows: number, parts: ValueChunks): AsyncGenerator<string> {
  const width = like.components?.length ?? 1;
  yield `<DataArray type="${numberTypeOf(like).vtk}" Name="${like.name}" NumberOfComponents="${width}" format="binary">`;
  const latin = (bytes: Uint8Array): string => Reflect.apply(String.fromCharCode, null, bytes) as string;
  const length = BigUint64Array.of(BigInt(rows * width * like.values.BYTES_PER_ELEMENT));
  let left = latin(new Uint8Array(length.buffer));
  for await (const { buffer, byteOffset, byteLength } of parts) {
    for (const { firstId, count } of chunks({ firstId: byteOffset, count: byteLength }, BYTES_PER_CALL))
      left += latin(new Uint8Array(buffer, firstId, count));
    const whole = left.length - (left.length % 3);
    yield btoa(left.slice(0, whole));
    left = left.slice(whole);
  }
  yield `${btoa(left)}</DataArray>\n`;
}

function* indices(count: number, indexAt: (at: number) => number): Generator<Uint32Array> {
  for (const piece of chunks({ firstId: 0, count }, ROWS_PER_CHUNK))
    yield new Uint32Array(piece.count).map((_, at) => indexAt(piece.firstId + at));
}

function total(runs: readonly CellBlock[], each: (cells: CellBlock) => number = () => 1): number {
  return runs.reduce((sum, cells) => sum + cells.count * each(cells), 0);
}

async function* cellArrays(runs: readonly CellBlock[]): AsyncGenerator<string> {
  function* connectivity(): Generator<Uint32Array> {
    for (const run of runs)
      yield* indices(run.count * run.pointsPerCell, (at) =>
        run.rowAt(Math.floor(at / run.pointsPerCell), at % run.pointsPerCell),
      );
  }
  function* offsets(): Generator<Uint32Array> {
    let before = 0;
    for (const { count, pointsPerCell: corners } of runs) {
      yield* indices(count, (cell) => before + (cell + 1) * corners);
      before += count * corners;
    }
  }
  const values = new Uint32Array();
  yield* dataArray(
    { name: 'connectivity', values },
    total(runs, ({ pointsPerCell: corners }) => corners),
    connectivity(),
  );
  yield* dataArray({ name: 'offsets', values }, total(runs), offsets());
}

function fieldData(provenance: Provenance): string {
  // VTK spells text as the codes of its bytes.
  const codes = new TextEncoder().encode(`${escapedJson(provenance)}\0`).join(' ');
  const time =
    provenance.time === undefined
      ? ''
      : `<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">${provenance.time}</DataArray>\n`;
  return `<FieldData>\n${time}<Array type="String" Name="${PROVENANCE_KEY}" NumberOfTuples="1" format="ascii">${codes}</Array>\n</FieldData>\n`;
}

/** The format keeps each field together, so the table is read once for each. */
export async function* vtpChunks(table: ExportTable, provenance: Provenance): AsyncGenerator<FileChunk> {
  let fields: Attribute[] = [];
  for await (const batch of table.rowGroups()) {
    ({ attributes: fields } = batch);
    break;
  }
  async function* partsOf(field: Attribute): AsyncGenerator<Attribute['values']> {
    const at = fields.indexOf(field);
    if (field.values.length === table.rows * (field.components?.length ?? 1)) yield field.values;
    else for await (const batch of table.rowGroups()) yield batch.attributes[at]!.values;
  }
  const sections = Object.entries(SECTIONS).map(
    ([kind, name]) => [name, table.cells.filter((cells) => cells.kind === kind)] as const,
  );
  const counts = sections.map(([name, runs]) => ` NumberOf${name}="${total(runs)}"`).join('');
  const position = fields.find(({ name }) => name === 'position')!;

  yield `${fileHeader('PolyData', provenance)}${fieldData(provenance)}<Piece NumberOfPoints="${table.rows}"${counts}>\n`;
  yield fields.some(({ name }) => name === 'velocity') ? '<PointData Vectors="velocity">\n' : '<PointData>\n';
  for (const field of fields) if (field !== position) yield* dataArray(field, table.rows, partsOf(field));
  yield '</PointData>\n<Points>\n';
  yield* dataArray(position, table.rows, partsOf(position));
  yield '</Points>\n';
  for (const [name, runs] of sections.filter(([, some]) => some.length > 0)) {
    yield `<${name}>\n`;
    yield* cellArrays(runs);
    yield `</${name}>\n`;
  }
  yield '</Piece>\n</PolyData>\n</VTKFile>\n';
}

/** One file of a series, named from the folder of the series' own file. */
export interface SeriesEntry {
  /** s */
  time: number;
  file: string;
}

export function pvdText(entries: readonly SeriesEntry[], provenance: Provenance): string {
  const lines = entries.map(({ time, file }) => {
    const name = file.replaceAll(/[&<>"\p{Cc}]/gu, (mark) => `&#${mark.charCodeAt(0)};`);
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
