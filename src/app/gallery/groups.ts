/** The built-in scenes, by who each is for. */
export const GROUPS = {
  'To watch: gravity around a Möbius strip': ['orbits', 'hooke', 'cosmic-speeds', 'swarm', 'lap', 'sand'],
  'For game designers: who falls off, and where a shot lands': [
    'edge-jumps',
    'compare',
    'jetpack',
    'ways',
    'artillery',
  ],
  'For graphics engineers: cloth, ropes and contact': ['drape', 'flag', 'tear', 'rope', 'slope', 'tethers'],
  'For teachers: mechanics to check by hand': [
    'constant-velocity',
    'drop',
    'throw',
    'spring',
    'table',
    'billiards',
  ],
  'For researchers: chaos and fields from formulas': [
    'chaos',
    'henon-heiles',
    'three-body',
    'galaxy',
    'ring',
    'dipole',
  ],
};
