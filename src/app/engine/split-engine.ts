import type { Framing } from '../../render/camera.ts';
import type { PickHit, PickQuery } from '../../render/picking.ts';
import type { Size } from '../../render/sizes.ts';
import { variantsOf, type Variant } from '../../scene/comparison.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import { textElement } from '../ui/dom.ts';
import type { ExportContext } from '../export/context.ts';
import type { Engine, GrabCommand, EngineStatus, TimedSnapshot } from './engine.ts';

interface Tile {
  engine: Engine;
  figure: HTMLElement;
  title: HTMLElement;
  counts: HTMLElement;
  /** The fraction of a step that is carried to the next frame, for a tile whose dt differs from the scene's. */
  stepRemainder: number;
}

export interface EngineFactory {
  /** Creates one of `engineCount` engines that will run side by side. */
  create(engineCount: number): Promise<Engine>;
  close?(): void;
}

function createTile(engine: Engine): Tile {
  const [figure, caption] = [document.createElement('figure'), document.createElement('figcaption')];
  const [title, counts] = [textElement('strong', ''), textElement('span', '')];
  caption.append(title, counts);
  figure.append(engine.element, caption);
  return { engine, figure, title, counts, stepRemainder: 0 };
}

/**
 * The split view. It runs each variant of a comparison in a tile with its own engine, all at the same simulated time. A
 * scene without a comparison has one tile.
 */
export class SplitEngine implements Engine {
  readonly element = textElement('div', '', 'tiles');
  readonly kind: Engine['kind'];
  readonly adapter: string;
  readonly maxPixels: number;
  readonly interactiveCount: number;
  readonly minFrameWork: number;
  private readonly factory: EngineFactory;
  private tiles: Tile[];
  private scene!: Scene;
  private variants: Variant[] = [];

  constructor(first: Engine, factory: EngineFactory) {
    ({
      kind: this.kind,
      adapter: this.adapter,
      maxPixels: this.maxPixels,
      interactiveCount: this.interactiveCount,
      minFrameWork: this.minFrameWork,
    } = first);
    this.tiles = [createTile(first)];
    this.factory = factory;
  }

  get busy(): boolean {
    return this.tiles.some(({ engine }) => engine.busy);
  }

  async load(scene: Scene): Promise<void> {
    const variants = variantsOf(scene);
    if (variants.length === 1 && this.tiles.length === 1) await this.tiles[0]!.engine.load(scene);
    else await this.replaceTiles(variants);
    [this.scene, this.variants] = [scene, variants];
    for (const [index, tile] of this.tiles.entries()) tile.title.textContent = variants[index]!.label;
    this.element.dataset.tiles = String(variants.length);
    this.element.replaceChildren(...this.tiles.map(({ figure }) => figure));
  }

  /** The old tiles keep running until all the new ones have loaded, so a failure leaves the view as it was. */
  private async replaceTiles(variants: readonly Variant[]): Promise<void> {
    let unused: Tile[] = [];
    try {
      for (const { scene } of variants) {
        unused.push(createTile(await this.factory.create(variants.length)));
        await unused.at(-1)!.engine.load(scene);
      }
      [this.tiles, unused] = [unused, this.tiles];
    } finally {
      for (const { engine } of unused) engine.dispose();
    }
  }

  async update(scene: Scene): Promise<void> {
    const variants = variantsOf(scene);
    for (const [index, { engine }] of this.tiles.entries()) await engine.update(variants[index]!.scene);
    [this.scene, this.variants] = [scene, variants];
  }

  reset(): void {
    for (const tile of this.tiles) {
      tile.engine.reset();
      tile.stepRemainder = 0;
    }
  }

  frame(steps: number, { width }: Size, framing?: Framing): void {
    const scale = width / this.element.clientWidth;
    for (const [index, tile] of this.tiles.entries()) {
      tile.stepRemainder += steps * (this.scene.dt / this.variants[index]!.scene.dt);
      const taken = Math.round(tile.stepRemainder);
      tile.stepRemainder -= taken;
      const pixels = (length: number): number => Math.max(1, Math.round(scale * length));
      tile.engine.frame(
        Math.max(taken, 0),
        {
          width: pixels(tile.figure.clientWidth),
          height: pixels(tile.figure.clientHeight),
        },
        framing,
      );
    }
  }

  /** Returns the counts summed over all tiles, and writes each tile's own into its caption. */
  async readStatus(): Promise<EngineStatus> {
    const { tiles } = this;
    const statuses = await Promise.all(tiles.map(({ engine }) => engine.readStatus()));
    const sum = (valueOf: (status: EngineStatus) => number): number =>
      statuses.reduce((total, each) => total + valueOf(each), 0);
    for (const [index, { fates }] of statuses.entries()) {
      const count = FATES.reduce((total, fate) => total + fates[fate], 0) || 1;
      const percentages = (['escaped', 'landed'] as const).map(
        (fate) => `${((100 * fates[fate]) / count).toFixed(1)}% ${fate}`,
      );
      if (tiles.length > 1) tiles[index]!.counts.textContent = percentages.join(', ');
    }
    return {
      ...statuses[0]!,
      fates: Object.fromEntries(
        FATES.map((fate) => [fate, sum(({ fates }) => fates[fate])]),
      ) as EngineStatus['fates'],
      channelCounts: tiles.length === 1 ? statuses[0]!.channelCounts : undefined,
      moving: sum(({ moving }) => moving),
      stepTooLong: sum(({ stepTooLong }) => stepTooLong),
      roundingLoss: sum(({ roundingLoss }) => roundingLoss),
      particleSteps: sum(({ particleSteps }) => particleSteps),
    };
  }

  /** A tile's warning names the tile, and offers no settings, since the tile's own may override them. */
  async diagnose(): Promise<Warning[]> {
    const { tiles, variants } = this;
    const byTile = await Promise.all(tiles.map(({ engine }) => engine.diagnose()));
    if (tiles.length === 1) return byTile[0]!;
    return byTile.flatMap((warnings, index) =>
      warnings.map(({ kind, message }) => ({
        kind,
        message: `With ${variants[index]!.label}: ${message}`,
        settings: {},
      })),
    );
  }

  sample(): Promise<TimedSnapshot> {
    return this.tiles[0]!.engine.sample();
  }

  /** Nothing can be picked in a comparison, since dragging a particle in one tile would make the tiles incomparable. */
  async pick(query: PickQuery): Promise<PickHit | undefined> {
    return this.variants.length === 1 ? this.tiles[0]!.engine.pick(query) : undefined;
  }

  applyGrab(command: GrabCommand): void {
    this.tiles[0]!.engine.applyGrab(command);
  }

  withExportContext(use: (context: ExportContext) => Promise<void>, tile = 0): Promise<void> {
    return (this.tiles[tile] ?? this.tiles[0]!).engine.withExportContext(use);
  }

  dispose(): void {
    for (const { engine } of this.tiles) engine.dispose();
    this.factory.close?.();
  }
}
