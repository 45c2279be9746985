// Wavefront OBJ. The parser keeps quads, which those of three.js and loaders.gl split, but it names no line and takes a
// malformed number as 0. So the statements are checked first, and it sees only the geometry.
import ObjFile from 'obj-file-parser';
import { InputError } from '../../../core/errors.ts';
import { LIMITS, requireAtMost } from '../../../scene/limits.ts';
import type { MeshUnit } from '../../../scene/mesh/fields.ts';
import { decodeText } from '../../text-encoding.ts';
import type { SourceMesh } from './source.ts';

const NUMBER = String.raw`\s+[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?`;
const INDEX = String.raw`-?0*[1-9]\d*`;
const CORNER = String.raw`\s+${INDEX}(?:/(?:${INDEX})?(?:/(?:-?\d+)?)?)?`;
/** The form of each statement that is read, and that form in words. A vertex may go on with a weight or a colour. */
const GEOMETRY = new Map<string, [RegExp, string]>([
  [
    'v',
    [
      new RegExp(`^v(?:${NUMBER}){3}(?:(?:${NUMBER}){3,4}|\\s+1(?:\\.0*)?)?$`, 'i'),
      'v and three numbers with decimal points',
    ],
  ],
  ['vt', [new RegExp(`^vt(?:${NUMBER}){1,3}$`, 'i'), 'vt and two numbers with decimal points']],
  [
    'f',
    [
      new RegExp(`^f(?:${CORNER}){3,4}$`, 'i'),
      'f and 3 or 4 vertices, counted from 1. Export larger polygons as triangles',
    ],
  ],
]);
/** The statements that say nothing about a surface's shape. */
const IGNORED = /^(|vn|vp|vc|s|mg|mtllib|maplib|usemap|bevel|c_interp|d_interp|lod|shadow_obj|trace_obj)$/;
/** Lines, points and free-form geometry. */
const UNREAD = /^(l|p|cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con|ctech|stech)$/;

/** Maya, Cinema 4D and several CAD programs name the unit in a comment. */
const UNIT_COMMENT = /^\s*#.*?(?:uses (\w+) as units|\bunits?\s*[:=]\s*(\w+))/im;
const UNIT_NAMES: [MeshUnit, RegExp][] = [
  ['m', /^m(et(er|re)s?)?$/i],
  ['cm', /^(cm|centimet(er|re)s?)$/i],
  ['mm', /^(mm|millimet(er|re)s?)$/i],
  ['in', /^in(ch(es)?)?$/i],
  ['ft', /^(ft|foot|feet)$/i],
];
const LONGEST_SHOWN = 60;

/** What the statements before a face have set. A negative index of a texture coordinate counts back from `uvs`. */
interface FaceContext {
  line: number;
  uvs: number;
  groups: string[];
}

function* statementsOf(text: string): Generator<[line: number, statement: string]> {
  let [line, begun] = [0, ''];
  for (const [, content] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    begun += content!.split('#', 1)[0]!.trim();
    if (begun.endsWith('\\')) begun = `${begun.slice(0, -1)} `;
    else {
      yield [line, begun.trim()];
      begun = '';
    }
  }
}

function checkStatements(text: string): { geometry: string[]; faces: FaceContext[]; unread: number } {
  const geometry: string[] = [];
  const faces: FaceContext[] = [];
  const names = { o: [] as string[], g: [] as string[], usemtl: [] as string[] };
  let [vertices, uvs, unread, groups] = [0, 0, 0, [] as string[]];
  for (const [line, statement] of statementsOf(text)) {
    const keyword = statement.split(/\s/, 1)[0]!.toLowerCase();
    const [form, allowed = 'an OBJ statement, such as v, vt, f, g or o'] = GEOMETRY.get(keyword) ?? [];
    if (form?.test(statement)) {
      geometry.push(statement);
      if (keyword === 'v') vertices++;
      else if (keyword === 'vt') uvs++;
      else if (faces.push({ line, uvs, groups }) > LIMITS.meshFaces) break;
      if (Math.max(vertices, uvs) > 4 * LIMITS.meshFaces)
        throw new InputError(
          `line ${line}: found more vertices than the ${LIMITS.meshFaces.toLocaleString('en')} faces that are allowed can have`,
        );
    } else if (keyword === 'o' || keyword === 'g' || keyword === 'usemtl') {
      const name = statement.slice(keyword.length).trim();
      if (keyword === 'o') names.g = [];
      names[keyword] = keyword === 'g' ? name.split(/\s+/) : [name];
      groups = [...new Set(Object.values(names).flat())].filter(Boolean);
    } else if (UNREAD.test(keyword)) unread++;
    else if (!IGNORED.test(keyword)) {
      const face = keyword === 'f' ? `, face ${faces.length + 1}` : '';
      throw new InputError(
        `line ${line}${face}: found ${JSON.stringify(statement.slice(0, LONGEST_SHOWN))}; allowed: ${allowed}`,
      );
    }
  }
  requireAtMost(faces.length, LIMITS.meshFaces, 'faces or more');
  return { geometry, faces, unread };
}

export function readObj(bytes: Uint8Array): SourceMesh {
  const text = decodeText(bytes);
  const { geometry, faces: contexts, unread } = checkStatements(text);
  const {
    vertices = [],
    textureCoords = [],
    faces = [],
  } = new ObjFile(geometry.join('\n')).parse().models[0] ?? {};
  const describeFace = (face: number): string => `line ${contexts[face]!.line}, face ${face + 1}`;
  const resolve = (face: number, index: number, count: number, what: string): number => {
    if (index >= 1 && index <= count) return index - 1;
    const found = index < 1 ? `a ${what} before the first` : `${what} ${index}`;
    throw new InputError(
      `${describeFace(face)}: found ${found}; allowed: one of the file's ${count}, counted from 1`,
    );
  };
  const [, mayaUnit, statedUnit = mayaUnit ?? ''] = UNIT_COMMENT.exec(text.slice(0, 2000)) ?? [];
  return {
    vertices: vertices.map(({ x, y, z }) => [x, y, z]),
    uvs: textureCoords.map(({ u, v }) => [u, v]),
    faces: faces.map(({ vertices: corners }, face) => {
      const { uvs: uvsBefore, groups } = contexts[face]!;
      const uvIndices = corners.map(({ textureCoordsIndex: index }) => index);
      return {
        corners: corners.map(({ vertexIndex }) => resolve(face, vertexIndex, vertices.length, 'vertex')),
        uvCorners: uvIndices.includes(0)
          ? undefined
          : uvIndices.map((index) =>
              resolve(
                face,
                index < 0 ? uvsBefore + 1 + index : index,
                textureCoords.length,
                'texture coordinate',
              ),
            ),
        groups,
      };
    }),
    unit: UNIT_NAMES.find(([, name]) => name.test(statedUnit))?.[0],
    describeFace,
    warnings: unread > 0 ? [`${unread} statements of lines, points or curves were not read`] : [],
  };
}
