import type { Size } from '../render/passes.ts';
import type { Picked, Pointer } from '../render/pointing.ts';
import { variantsOf, type Variant } from '../scene/comparison.ts';
import type { Scene } from '../scene/schema.ts';
import { FATES } from '../simulation/simulation.ts';
import { textElement } from './dom.ts';
import type { Engine, Handling, Reading, Sample } from './engine.ts';

interface Tile {
  engine: Engine;
  figure: HTMLElement;
  title: HTMLElement;
  counts: HTMLElement;
  /** The part of a step that it is behind, where its dt is not the scene's. */
  stepsOwed: number;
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
  private readonly tiles: Tile[];
  private readonly another: () => Promise<Engine>;
  private scene!: Scene;
  private variants: Variant[] = [];
  private loading = false;

  constructor(first: Engine, another: () => Promise<Engine>) {
    ({
      kind: this.kind,
      adapter: this.adapter,
      maxPixels: this.maxPixels,
      fluidCount: this.fluidCount,
      frameWork: this.frameWork,
    } = first);
    this.tiles = [tileOf(first)];
    this.another = another;
  }

  private get shown(): Tile[] {
    return this.tiles.slice(0, this.variants.length);
  }

  get busy(): boolean {
    return this.loading || this.shown.some(({ engine }) => engine.busy);
  }

  async load(scene: Scene): Promise<void> {
    const variants = variantsOf(scene);
    while (this.tiles.length < variants.length) this.tiles.push(tileOf(await this.another()));
    const loadAll = async (all: readonly Variant[]): Promise<void> => {
      // An engine that is not needed gives its memory back.
      for (const [at, { engine }] of this.tiles.entries())
        await engine.load(all[at]?.scene ?? { ...scene, bodies: [] });
    };
    this.loading = this.tiles.length > 1;
    try {
      await loadAll(variants);
    } catch (error) {
      if (this.loading && this.variants.length > 0) await loadAll(this.variants);
      throw error;
    } finally {
      this.loading = false;
    }
    [this.scene, this.variants] = [scene, variants];
    for (const [at, tile] of this.shown.entries()) {
      tile.stepsOwed = 0;
      tile.title.textContent = variants[at]!.label;
    }
    this.element.dataset.tiles = String(variants.length);
    this.element.replaceChildren(...this.shown.map(({ figure }) => figure));
  }

  update(scene: Scene): void {
    const variants = variantsOf(scene);
    for (const [at, { engine }] of this.shown.entries()) engine.update(variants[at]!.scene);
    [this.scene, this.variants] = [scene, variants];
  }

  reset(): void {
    for (const tile of this.shown) {
      tile.engine.reset();
      tile.stepsOwed = 0;
    }
  }

  frame(steps: number, { width }: Size): void {
    const scale = width / this.element.clientWidth;
    for (const [at, tile] of this.shown.entries()) {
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
    const { shown } = this;
    const readings = await Promise.all(shown.map(({ engine }) => engine.read()));
    const sum = (valueOf: (reading: Reading) => number): number =>
      readings.reduce((total, each) => total + valueOf(each), 0);
    for (const [at, { fates }] of readings.entries()) {
      const count = FATES.reduce((total, fate) => total + fates[fate], 0) || 1;
      const shares = (['escaped', 'landed'] as const).map(
        (fate) => `${((100 * fates[fate]) / count).toFixed(1)}% ${fate}`,
      );
      if (shown.length > 1) shown[at]!.counts.textContent = shares.join(', ');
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
  async pick(pointer: Pointer): Promise<Picked | undefined> {
    return this.variants.length === 1 ? this.tiles[0]!.engine.pick(pointer) : undefined;
  }

  handle(handling: Handling): void {
    this.tiles[0]!.engine.handle(handling);
  }
}
