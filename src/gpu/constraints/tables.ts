// Packs what the passes of a mesh and of breaking links read.
import type { StructDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import { ownedLinksOf, pathFinderOf } from '../../scene/constraints/breakage.ts';
import { bracesOf } from '../../scene/constraints/direct/braces.ts';
import { faceCrowdingOf } from '../../scene/constraints/faces.ts';
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import { StructArray } from '../device/struct-array.ts';
import { linkShader } from '../shaders/loader.ts';
import { reflect } from '../shaders/reflect.ts';
import { constraintLayouts } from '../shaders/storage-layouts.ts';

type Words = Uint32Array<ArrayBuffer>;

/** Entries in compressed rows: where each particle's begin, with the end of the last, and then the entries themselves. */
export type Table = [firstEntries: Words, entries: Words];

const CACHE = {};

export function surfaceLayouts(topology: Topology): Record<'Face' | 'Brace', StructDefinition> {
  const conditions = { tears: canBreak(topology) };
  return cached(CACHE, String(conditions.tears), () => {
    const { Face, Brace } = reflect(linkShader({ root: 'constraints/surface/structs', conditions })).structs;
    return { Face: Face!, Brace: Brace! };
  });
}

/** For each particle, the indices of the items that name it. A buffer cannot be empty, so there is at least one. */
export function incidenceOf(items: readonly (readonly number[])[], particles: number): Table {
  const firsts = new Uint32Array(particles + 1);
  for (const item of items) for (const particle of item) firsts[particle]!++;
  for (let at = 1; at <= particles; at++) firsts[at]! += firsts[at - 1]!;
  const entries = new Uint32Array(firsts[particles] || 1);
  for (let at = items.length - 1; at >= 0; at--)
    for (const particle of items[at]!) entries[--firsts[particle]!] = at;
  return [firsts, entries];
}

/** The links whose bits each particle keeps, as `ListedLink`. */
export function ownedLinkTable(topology: Topology): Table {
  const { starts } = topology.listed!;
  const all = ownedLinksOf(topology).flat();
  const links = new StructArray(constraintLayouts().ListedLink, all.length);
  for (const [at, { owner, other, group }] of all.entries()) {
    links.words[links.at(at, 'a')] = owner;
    links.words[links.at(at, 'b')] = other;
    links.words[links.at(at, 'group')] = group;
    links.floats[links.at(at, 'startLength')] = Math.hypot(
      ...starts[owner]!.map((value, axis) => value - starts[other]![axis]!),
    );
  }
  return [
    incidenceOf(
      all.map(({ owner }) => [owner]),
      starts.length,
    )[0],
    links.words,
  ];
}

/** An array of `Face`. */
export function packFaces(topology: Topology): Words {
  const { faces } = topology.surface!.mesh;
  const pathsOf = canBreak(topology) ? pathFinderOf(topology) : undefined;
  const crowding = faceCrowdingOf(topology);
  const packed = new StructArray(surfaceLayouts(topology).Face, faces.length);
  for (const [at, face] of faces.entries()) {
    for (let lane = 0; lane < 4; lane++) {
      const [corner, next] = [face[lane % face.length]!, face[(lane + 1) % face.length]!];
      packed.words[packed.at(at, 'corners') + lane] = corner;
      packed.words[packed.at(at, 'edgeAddresses') + lane] = pathsOf?.(corner, next, 0)[0] ?? 0;
    }
    packed.floats[packed.at(at, 'share')] = 1 / face.length;
    packed.floats[packed.at(at, 'crowding')] = crowding[at]!;
  }
  return packed.words;
}

/** Each particle's `Brace`s. */
export function braceTable(topology: Topology): Table {
  const braces = bracesOf(topology);
  const pathsOf = canBreak(topology) ? pathFinderOf(topology) : undefined;
  const [firsts, entries] = incidenceOf(
    braces.map(({ a, b }) => [a, b]),
    topology.islandSize,
  );
  const packed = new StructArray(surfaceLayouts(topology).Brace, entries.length);
  for (let particle = 0; particle < topology.islandSize; particle++) {
    for (let at = firsts[particle]!; at < firsts[particle + 1]!; at++) {
      const { a, b, group, restLength, allowance } = braces[entries[at]!]!;
      packed.words[packed.at(at, 'other')] = a + b - particle;
      packed.words[packed.at(at, 'group')] = group;
      packed.floats[packed.at(at, 'restLength')] = restLength;
      packed.floats[packed.at(at, 'allowance')] = allowance;
      if (pathsOf) packed.words.set(pathsOf(a, b, group), packed.at(at, 'paths'));
    }
  }
  return [firsts, packed.words];
}
