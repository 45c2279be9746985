import { MAX_NEIGHBOURS } from '../../scene/collisions.ts';

/** The bytes of an entry of a neighbour list, and of a `Sphere`. */
export const [ENTRY_BYTES, SPHERE_BYTES] = [8, 32];

/** What collisions add to a particle, in bytes: its list, its sphere and about one bucket. */
export const COLLISION_STRIDES = [ENTRY_BYTES * MAX_NEIGHBOURS, SPHERE_BYTES, Uint32Array.BYTES_PER_ELEMENT];
