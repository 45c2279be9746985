import { chunks } from '../../core/ranges.ts';
import type { Body } from '../../scene/bodies/index.ts';
import type { ConstraintGraph } from '../../scene/constraints/constraint-graph.ts';
import { TILE_SIDE } from '../../scene/constraints/grid.ts';
import { islandSize, linkCount, linkGroupsOf } from '../../scene/constraints/index.ts';
import { constraintGraphOf } from '../../scene/constraints/order.ts';
import type { Scene } from '../../scene/schema.ts';

/** The size of `ListedLink` in links/weave.wgsl, and of a link's multipliers. */
export const LINK_BYTES = 16;
/** One thread takes no more links than this in turn. */
const LONGEST_RUN = 16_384;
/** `MULTIPLIERS_PER_PARTICLE` in links/sheet.wgsl. */
const SHEET_MULTIPLIERS = 8;

/** `Stage` in links/plan.wgsl. */
export type Stage = { firstLink: number; items: number; run: number };

/** How the GPU goes over a body's links. Ropes and cloth store none: their shaders work them out. */
export interface ConstraintLayout {
  /** A module under links/. */
  topology: 'chain' | 'grid' | 'graph';
  pieceSize: number;
  kindCount: number;
  /** For one piece. A cloth's `items` are an upper bound. */
  stages: Stage[];
  /** An array of `ListedLink`, for a graph. */
  listed?: Uint32Array<ArrayBuffer>;
}

function packLinks({ count, ends, groups: kinds, startLengths }: ConstraintGraph): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array((count * LINK_BYTES) / 4);
  const reals = new Float32Array(words.buffer);
  for (let link = 0; link < count; link++) {
    words.set([ends[2 * link]!, ends[2 * link + 1]!, kinds[link]!], 4 * link);
    reals[4 * link + 3] = startLengths[link]!;
  }
  return words;
}

export function constraintLayoutOf(body: Body): ConstraintLayout {
  const size = { pieceSize: islandSize(body), kindCount: linkGroupsOf(body).length };
  const alike = (length: number, items: number): Stage[] =>
    Array.from({ length }, () => ({ firstLink: 0, items, run: 1 }));
  if (body.type === 'cloth') {
    const tiles = (particles: number): number => Math.ceil((particles + TILE_SIDE - 1) / TILE_SIDE);
    return { ...size, topology: 'grid', stages: alike(TILE_SIDE, tiles(body.columns) * tiles(body.rows)) };
  }
  if (body.type !== 'points') return { ...size, topology: 'chain', stages: alike(2, size.pieceSize >> 1) };
  const network = constraintGraphOf(body, size.pieceSize);
  const stages = network.stages.flatMap(({ firstLink, links, serial }) =>
    serial
      ? [...chunks({ firstId: firstLink, count: links }, LONGEST_RUN)].map(({ firstId, count }) => ({
          firstLink: firstId,
          items: 1,
          run: count,
        }))
      : [{ firstLink, items: links, run: 1 }],
  );
  return { ...size, topology: 'graph', stages, listed: packLinks(network) };
}

/** The size of the multipliers of `particles` of a body's particles. A single iteration needs none. */
export function multiplierBytes({ iterations }: Scene, body: Body, particles: number): number {
  if (iterations === 1) return 0;
  if (body.type === 'points') return LINK_BYTES * linkCount(body);
  return LINK_BYTES * particles * (body.type === 'cloth' ? SHEET_MULTIPLIERS : 1);
}
