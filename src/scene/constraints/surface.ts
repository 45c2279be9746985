import { cached } from '../../core/cache.ts';
import type { Vector } from '../fields.ts';
import { graphTopology } from './graph.ts';
import type { ClothLinks } from './link-fields.ts';
import type { Surface, Topology } from './topology.ts';

/**
 * The ends of a mesh's stretch, shear and bend links. Where two faces meet, a bend link passes each end of their common
 * edge, from its other neighbour in one face to that in the other. On a grid of quads these are a cloth's links.
 */
function linksOfFaces(faces: readonly number[][], particles: number): number[][][] {
  const [stretch, shear, bend]: number[][][] = [[], [], []];
  const keyOf = (a: number, b: number): number => Math.min(a, b) * particles + Math.max(a, b);
  /** For each linked pair, and if it is an edge, the other neighbours of its ends in the last face that had it. */
  const linked = new Map<number, number[]>();
  const hinges: number[][] = [];
  for (const face of faces) {
    for (const [at, a] of face.entries()) {
      const b = face.at(at - 1)!;
      const wings = [face[(at + 1) % face.length]!, face.at(at - 2)!];
      if (a > b) wings.reverse();
      const others = linked.get(keyOf(a, b));
      if (others) hinges.push([others[0]!, wings[0]!], [others[1]!, wings[1]!]);
      else stretch!.push([b, a]);
      linked.set(keyOf(a, b), wings);
    }
  }
  const add = (group: number[][], a: number, b: number): void => {
    if (a === b || linked.has(keyOf(a, b))) return;
    linked.set(keyOf(a, b), []);
    group.push([a, b]);
  };
  for (const face of faces)
    if (face.length === 4) for (const at of [0, 1]) add(shear!, face[at]!, face[at + 2]!);
  for (const [a, b] of hinges) add(bend!, a!, b!);
  return [stretch!, shear!, bend!];
}

/** A mesh of triangles and quads, whose particles start at `starts` with every link at rest. */
export function surfaceTopology(
  surface: Surface,
  starts: readonly Vector[],
  { stretch, shear, bend, breakingStrain }: ClothLinks,
  pins: readonly number[],
): Topology {
  const { faces } = surface.mesh;
  // An edit of the scene shares a long list of faces, and so their links.
  const pairs = cached(faces, `links of ${starts.length}`, () => linksOfFaces(faces, starts.length));
  const groups = [{ ...stretch, breakingStrain }, shear, bend].map((group, at) => ({
    ...group,
    pairs: pairs[at]!,
  }));
  const topology = graphTopology(starts, groups, pins, 1)!;
  const distance = (a: number, b: number): number =>
    Math.hypot(...starts[a]!.map((value, axis) => value - starts[b]![axis]!));
  const restLength = pairs[0]!.reduce((sum, [a, b]) => sum + distance(a!, b!), 0) / pairs[0]!.length;
  // A scene with a pin that is out of range has its links counted before it is refused.
  const top = pins.find((pin) => pin < starts.length) ?? 0;
  const reach = starts.reduce((most, _, at) => Math.max(most, distance(at, top)), 0);
  const strand = { particles: reach / restLength, group: { ...stretch, restLength }, timesSolved: 1 };
  return { ...topology, surface, strands: [strand] };
}
