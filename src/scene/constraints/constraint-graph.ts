/** A run of links that may be solved side by side, unless it is `serial`. */
export interface Stage {
  firstLink: number;
  links: number;
  serial?: boolean;
  /** Top left, top right, bottom left and bottom right of each face that the air pushes on first. */
  faces?: number[];
  /** Links of the stage that are solved once more at its end. */
  repeats?: number[];
}

/** The links of one piece of a body, in the order in which both backends solve them. */
export class ConstraintGraph {
  /** Two indices within the piece for each link. */
  readonly ends: Uint32Array;
  /** Indices into `kindsOf(body)`. */
  readonly groups: Uint16Array;
  /** m; for listed links, whose kind may have no rest length. */
  readonly startLengths: number[] = [];
  readonly stages: Stage[] = [];
  count = 0;

  constructor(links: number) {
    this.ends = new Uint32Array(2 * links);
    this.groups = new Uint16Array(links);
  }

  beginStage(details: Pick<Stage, 'serial' | 'faces' | 'repeats'> = {}): void {
    this.stages.push({ firstLink: this.count, links: 0, ...details });
  }

  add(one: number, other: number, kind: number): void {
    this.ends[2 * this.count] = one;
    this.ends[2 * this.count + 1] = other;
    this.groups[this.count++] = kind;
    this.stages.at(-1)!.links++;
  }
}
