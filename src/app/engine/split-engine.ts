import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import { variantsOf, type Variant } from '../../scene/comparison.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import { textElement } from '../ui/dom.ts';
import type { Engine, ExportContext, Handling, Reading, Sample } from './engine.ts';

interface Tile {
  engine: Engine;
  figure: HTMLElement;
  title: HTMLElement;
  counts: HTMLElement;
  /** The part of a step that it is behind, where its dt is not the scene's. */
  stepsOwed: number;
}

export interface EngineSource {
  /** One of `sharers` that are to run together. */
  another(sharers: number): Promise<Engine>;
  close?(): void;
}

function tileOf(engine: Engine): Tile {
  const [figure, caption] = [document.createElement('figure'), document.createElement('figcaption')];
  const [title, counts] = [textElement('strong', ''), textElement('span', '')];
  caption.append(title, counts);
  figure.append(engine.element, caption);
  return { engine, figure, title, counts, stepsOwed: 0 };
}

/** Runs a scene on one engine, or each of the variants that it compares on an engine of its own, in step. */
export class SplitEngine implements Engine {
  readonly element = textElement('div', '', 'tiles');
  readonly kind: Engine['kind'];
  readonly adapter: string;
  readonly maxPixels: number;
  readonly fluidCount: number;
  readonly frameWork: number;
  private readonly source: EngineSource;
  private tiles: Tile[];
  private scene!: Scene;
  private variants: Variant[] = [];

  constructor(first: Engine, source: EngineSource) {
    ({
      kind: this.kind,
      adapter: this.adapter,
      maxPixels: this.maxPixels,
      fluidCount: this.fluidCount,
      frameWork: this.frameWork,
    } = first);
    this.tiles = [tileOf(first)];
    this.source = source;
  }

  get busy(): boolean {
    return this.tiles.some(({ engine }) => engine.busy);
  }

  async load(scene: Scene): Promise<void> {
    const variants = variantsOf(scene);
    if (variants.length === 1 && this.tiles.length === 1) await this.tiles[0]!.engine.load(scene);
    else await this.replaceTiles(variants);
    [this.scene, this.variants] = [scene, variants];
    for (const [at, tile] of this.tiles.entries()) tile.title.textContent = variants[at]!.label;
    this.element.dataset.tiles = String(variants.length);
    this.element.replaceChildren(...this.tiles.map(({ figure }) => figure));
  }

  /** The old tiles go on until all the new ones have started. */
  private async replaceTiles(variants: readonly Variant[]): Promise<void> {
    let spare: Tile[] = [];
    try {
      for (const { scene } of variants) {
        spare.push(tileOf(await this.source.another(variants.length)));
        await spare.at(-1)!.engine.load(scene);
      }
      [this.tiles, spare] = [spare, this.tiles];
    } finally {
      for (const { engine } of spare) engine.dispose();
    }
  }

  update(scene: Scene): void {
    const variants = variantsOf(scene);
    for (const [at, { engine }] of this.tiles.entries()) engine.update(variants[at]!.scene);
    [this.scene, this.variants] = [scene, variants];
  }

  reset(): void {
    for (const tile of this.tiles) {
      tile.engine.reset();
      tile.stepsOwed = 0;
    }
  }

  frame(steps: number, { width }: Size): void {
    const scale = width / this.element.clientWidth;
    for (const [at, tile] of this.tiles.entries()) {
      tile.stepsOwed += steps * (this.scene.dt / this.variants[at]!.scene.dt);
      const taken = Math.round(tile.stepsOwed);
      tile.stepsOwed -= taken;
      const pixels = (length: number): number => Math.max(1, Math.round(scale * length));
      tile.engine.frame(Math.max(taken, 0), {
        width: pixels(tile.figure.clientWidth),
        height: pixels(tile.figure.clientHeight),
      });
    }
  }

  /** The counts are those of all tiles together. Each tile's own go in its caption. */
  async read(): Promise<Reading> {
    const { tiles } = this;
    const readings = await Promise.all(tiles.map(({ engine }) => engine.read()));
    const sum = (valueOf: (reading: Reading) => number): number =>
      readings.reduce((total, each) => total + valueOf(each), 0);
    for (const [at, { fates }] of readings.entries()) {
      const count = FATES.reduce((total, fate) => total + fates[fate], 0) || 1;
      const shares = (['escaped', 'landed'] as const).map(
        (fate) => `${((100 * fates[fate]) / count).toFixed(1)}% ${fate}`,
      );
      if (tiles.length > 1) tiles[at]!.counts.textContent = shares.join(', ');
    }
    return {
      ...readings[0]!,
      fates: Object.fromEntries(
        FATES.map((fate) => [fate, sum(({ fates }) => fates[fate])]),
      ) as Reading['fates'],
      moving: sum(({ moving }) => moving),
      particleSteps: sum(({ particleSteps }) => particleSteps),
    };
  }

  sample(): Promise<Sample> {
    return this.tiles[0]!.engine.sample();
  }

  /** Grabbing in one tile would spoil the comparison. */
  async pick(pointer: PickQuery): Promise<PickHit | undefined> {
    return this.variants.length === 1 ? this.tiles[0]!.engine.pick(pointer) : undefined;
  }

  handle(handling: Handling): void {
    this.tiles[0]!.engine.handle(handling);
  }

  lend(use: (loan: ExportContext) => Promise<void>, tile = 0): Promise<void> {
    return (this.tiles[tile] ?? this.tiles[0]!).engine.lend(use);
  }

  dispose(): void {
    for (const { engine } of this.tiles) engine.dispose();
    this.source.close?.();
  }
}
