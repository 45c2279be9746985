import { InputError } from '../core/errors.ts';

/** The most that any input may hold. docs/formats.md lists the same. A device may hold less. */
export const LIMITS = {
  particles: 1_000_000_000,
  /** Ropes and cloth store no links, so only their particles are limited. */
  listedLinks: 10_000_000,
  /** The link groups of one body, whose numbers share one uniform buffer. */
  linkGroups: 1024,
  ropeParticles: 2 ** 20,
  clothSide: 4096,
  bodies: 4096,
  colliders: 64,
  attractors: 64,
  events: 16,
  keyframes: 1000,
  /** The parameters of a formula body that are drawn at random. Each takes one of a life's sets of random numbers. */
  drawnParameters: 12,
  formulaCharacters: 1000,
  formulaDepth: 100,
  formulaParameters: 32,
  /** The distinct operations in a force's formulas and their first and second derivatives, which a shader must compile. */
  formulaOperations: 3000,

  sceneFileBytes: 200e6,
  /** The depth of nested lists and objects in a file. A scene needs 7. */
  nesting: 16,
  /** Each list or object takes far more memory than its two brackets do in the file. */
  listsAndObjects: 10_000_000,

  /** The size of a table or a shard, which is just under the longest string that JavaScript can hold. */
  fileBytes: 530e6,
  tableRows: 5_000_000,
  tableRowCharacters: 20_000,

  meshFileBytes: 200e6,
  meshVertices: 1_000_000,
  meshFaces: 1_000_000,

  /** The length of a share link. Chrome opens no address beyond 2 MiB. */
  linkCharacters: 2_000_000,
  linkSceneBytes: 16e6,
  /** The edits of a run that a link replays. A drag along a slider makes one for each frame. */
  linkEdits: 1000,

  /** They are sorted in memory, at 72 bytes each. */
  sectionRows: 20_000_000,
  sweepValues: 10_000,
  mapSide: 2048,
  shards: 100_000,
} as const;

/** `what` is a plural, such as `rows`. */
export function requireAtMost(found: number, limit: number, what: string): void {
  if (found <= limit) return;
  throw new InputError(
    `found ${found.toLocaleString('en')} ${what}; allowed: at most ${limit.toLocaleString('en')}`,
  );
}

export function requireSize(bytes: number, limit: number): void {
  if (bytes > limit)
    throw new InputError(`found ${Math.ceil(bytes / 1e6)} MB; allowed: at most ${limit / 1e6} MB`);
}
