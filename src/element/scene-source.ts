import { InputError, messageOf } from '../core/errors.ts';
import { isGenerated, particleCount } from '../scene/bodies/index.ts';
import { builtInScene } from '../scene/catalogue.ts';
import { downsized } from '../scene/downsize.ts';
import { withCount } from '../scene/edit.ts';
import { LIMITS, requireSize } from '../scene/limits.ts';
import type { Scene } from '../scene/schema.ts';
import { decodeShareCode, isShareCode } from '../io/share-link.ts';

/** A scene, and whether its count of particles is for the adapter to choose. */
export interface SceneSource {
  scene: Scene;
  fitsAdapter: boolean;
}

const SOURCES = 'one of the attribute scene, the attribute src and a <script type="application/json"> child';

async function fetchFile(url: string | URL, maxBytes: number, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new InputError(`the server answered ${response.status} ${response.statusText}`);
  requireSize(Number(response.headers.get('content-length')), maxBytes);
  return response;
}

/** The meshes that the scene names are fetched relative to `base`. */
async function sceneInFile(bytes: Uint8Array, base: string, signal: AbortSignal): Promise<SceneSource> {
  const { readSceneWithFiles } = await import('../io/scene-file.ts');
  const { scene, warnings } = await readSceneWithFiles(bytes, async (path) =>
    (await fetchFile(new URL(path, base), LIMITS.meshFileBytes, signal)).blob(),
  );
  for (const warning of warnings) console.warn(`Halftwist: ${warning}`);
  return { scene, fitsAdapter: false };
}

async function sceneAtUrl(url: string, signal: AbortSignal): Promise<SceneSource> {
  try {
    const response = await fetchFile(url, LIMITS.sceneFileBytes, signal);
    return await sceneInFile(new Uint8Array(await response.arrayBuffer()), response.url, signal);
  } catch (error) {
    throw new InputError(`${url}: ${messageOf(error)}`);
  }
}

/** `text` is a built-in scene's name, a share code, or a link that ends in either. */
async function sceneNamed(text: string): Promise<SceneSource> {
  const [code = '', ...flags] = text
    .slice(text.indexOf('#') + 1)
    .trim()
    .split('&');
  if (!isShareCode(code)) return { scene: builtInScene(code), fitsAdapter: true };
  if (flags.some((flag) => flag.startsWith('edits=')))
    console.warn(
      "Halftwist: The element does not replay a link's edits. It starts with their last values, so its run will differ.",
    );
  return { scene: await decodeShareCode(code), fitsAdapter: flags.includes('fit') };
}

export async function readSource(element: Element, signal: AbortSignal): Promise<SceneSource> {
  const [name, url] = [element.getAttribute('scene'), element.getAttribute('src')];
  const json = element.querySelector(':scope > script[type="application/json"]')?.textContent ?? null;
  const given = [name, url, json].filter((source) => source !== null).length;
  if (given !== 1)
    throw new InputError(`found ${given === 0 ? 'no scene' : `${given} scenes`}; allowed: ${SOURCES}`);
  if (name !== null) return sceneNamed(name);
  return url === null
    ? sceneInFile(new TextEncoder().encode(json!), element.baseURI, signal)
    : sceneAtUrl(url, signal);
}

/**
 * The scene with the `count` attribute's particles. As on the page, a count that the author set is reduced only on the
 * CPU, which could not run it.
 */
export function sizedScene(
  { scene, fitsAdapter }: SceneSource,
  count: string | null,
  maxCount: number,
  isCpu: boolean,
): Scene {
  if (count !== null && !/^\d+$/.test(count.trim()))
    throw new InputError(`count: found ${JSON.stringify(count)}; allowed: a whole number in digits`);
  const counted = count === null ? scene : withCount(scene, Number(count));
  if (isCpu) return downsized(counted, maxCount);
  const excess = particleCount(scene.bodies.filter(isGenerated)) - maxCount;
  return count === null && fitsAdapter && excess > 0
    ? withCount(scene, particleCount(scene.bodies) - excess)
    : counted;
}
