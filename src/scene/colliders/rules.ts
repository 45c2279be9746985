// The numbers by which both backends treat colliders that move or are not convex. docs/contact.md explains them.

export const CONTACT_RULES = {
  /** A wedge that closes may throw a particle out at this many times its own speed. Beyond that the particle counts as crushed. */
  MAX_SQUEEZE: 16,
  /** No hollow of a band curves tighter than this fraction of the distance from its edge to its axis, with a margin. */
  BAND_HOLLOW: 0.25,
  /** A particle's centre stays at least this many skins from the middle of a shell, so that rounding never changes its side. */
  MIN_STANDOFF_SKINS: 128,
  /** A mesh's edges lie this many skins below its faces, so that a slide does not catch on the seams. */
  SEAM_SKINS: 4,
  /** The path past a turning mesh is followed to this fraction of the standoff. */
  TURNING_TOLERANCE: 1 / 64,
};

export const CONTACT_COUNTS = {
  /** The triangles that one particle can touch at once. The nearest count. */
  MESH_CONTACTS: 6,
  /** Of the search for a band's nearest point on the GPU. */
  BAND_ITERATIONS: 5,
};
