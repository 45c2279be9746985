/** An exit is the manner in which a player leaves the strip's edge. Statistics are kept for each. */
export const EXITS = ['walk', 'run', 'jump', 'running-jump'] as const;
export type Exit = (typeof EXITS)[number];
