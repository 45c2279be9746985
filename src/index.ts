export { parseScene } from './scene/parse.ts';
export type { Scene, SceneInput } from './scene/schema.ts';
