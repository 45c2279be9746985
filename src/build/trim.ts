// Vite plugins that leave out of a download what it never uses, where tree shaking cannot see that.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync, Visitor, type ESTree, type Plugin } from 'vite';

type IsUnused = (name: string, property: ESTree.ObjectProperty | ESTree.ObjectMethodProperty) => boolean;

/** Removes each property of an object literal for which `isUnused` holds. */
function withoutProperties(id: string, code: string, isUnused: IsUnused): string {
  const unused: ESTree.Span[] = [];
  new Visitor({
    ObjectExpression({ properties }): void {
      for (const each of properties)
        if (
          each.type === 'Property' &&
          !each.computed &&
          each.key.type === 'Identifier' &&
          isUnused(each.key.name, each)
        )
          unused.push(each);
    },
  }).visit(parseSync(id, code).program);
  let [kept, from] = ['', 0];
  for (const { start, end } of unused.toSorted((one, other) => one.start - other.start)) {
    if (start < from) continue;
    kept += code.slice(from, start);
    from = end + /^(\s*,)?/.exec(code.slice(end))![0].length;
  }
  return kept + code.slice(from);
}

/** The shaders' comments and spaces would be a tenth of the page's download. */
export const withoutShaderComments: Plugin = {
  name: 'without-shader-comments',
  apply: 'build',
  enforce: 'pre',
  load: {
    filter: { id: /\.wgsl\?raw$/ },
    handler(id) {
      const source = readFileSync(id.replace('?raw', ''), 'utf8');
      const compact = source
        .replaceAll(/\/\/.*/g, '')
        .replaceAll(/\s+/g, ' ')
        .replaceAll(/ ?([,:;(){}]) ?/g, '$1');
      return `export default ${JSON.stringify(compact.replaceAll(/(?<=\w) = /g, '=').trim())};`;
    },
  },
};

/** Only the panel, figures and the reference page show a field's description, controls and title. Code may read a title, so it is emptied. */
export const withoutFieldTexts: Plugin = {
  name: 'without-field-texts',
  enforce: 'pre',
  transform: {
    filter: { id: /\/src\/scene\/.*\.ts$/ },
    handler(code, id) {
      const isUnused: IsUnused = (name, { value }) =>
        ['description', 'slider', 'toggle', 'advanced'].includes(name) &&
        /Literal|ArrayExpression/.test(value.type);
      return withoutProperties(id, code, isUnused).replaceAll(/\btitle: '[^'\\]*'/g, "title: ''");
    },
  },
};

/**
 * These packages list their whole API in object literals: Zod as methods, and wgpu-matrix as shorthand properties.
 * `read` matches the code that may use a member, and captures its name.
 */
const API_TABLES = [
  {
    file: /\/zod\/v4\/classic\/schemas\.js$/,
    form: 'method',
    read: /(?<!\b(?:checks|core|parse))\.(\w+)\(/g,
  },
  { file: /\/wgpu-matrix\.module\.js$/, form: 'shorthand', read: /\b(?:vec\d|mat\d|quat)d?\.(\w+)/g },
] as const;

/** Removes the members of those tables that neither src/ nor the package's own file reads, so their code can be shaken out. */
export function withoutUnusedMembers(): Plugin[] {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !/^(app|cli)\b/.test(path))
    .map((path) => readFileSync(join('src', path), 'utf8'));
  return API_TABLES.map(({ file, form, read }) => ({
    name: 'without-unused-members',
    transform: {
      filter: { id: file },
      handler(code, id) {
        const allCode = [...sources, code.replaceAll(/\/\*.*?\*\//gs, '')].join('\n');
        const used = new Set(Array.from(allCode.matchAll(read), ([, name]) => name));
        return withoutProperties(id, code, (name, property) => property[form] && !used.has(name));
      },
    },
  }));
}

/**
 * Zod works without its compiler of objects and its memoizer. A scene is too small to gain from the first, whose
 * `new Function` a strict security policy reports, and the second is for recursive schemas.
 */
export const withoutZodExtras: Plugin = {
  name: 'without-zod-extras',
  transform: {
    filter: { id: API_TABLES[0].file },
    handler: (code) => code.replace('ZodObjectJIT', 'ZodObject').replaceAll('_ensureDefaultMemoizer();', ''),
  },
};

/** The library brings its own Parquet worker. A user's bundler would copy the default one into every program. */
export const withoutDefaultParquetWorker: Plugin = {
  name: 'without-default-parquet-worker',
  enforce: 'pre',
  transform: {
    filter: { id: /\/src\/io\/read\/parquet\.ts$/ },
    handler: (code) => code.replace("new URL('./parquet-worker.ts', import.meta.url)", "''"),
  },
};

/** glTF Transform imports Node's modules for a reader that is not used, and a build for browsers would warn of them. */
export const withoutGltfNodeImports: Plugin = {
  name: 'without-gltf-node-imports',
  transform: {
    filter: { id: /\/@gltf-transform\/core\// },
    handler: (code) => code.replaceAll(/import\("node:\w+"\)/g, 'undefined'),
  },
};
