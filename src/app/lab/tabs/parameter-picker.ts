import { parametersOf, type Parameter } from '../../../lab/parameter.ts';
import type { Axis } from '../../../lab/ranges.ts';
import { schemaAt, valueAt } from '../../../scene/json-schema.ts';
import type { Scene } from '../../../scene/schema.ts';
import { byId } from '../../ui/dom.ts';
import { input, readNumber } from '../../ui/forms.ts';
import { inPanelWords } from '../../ui/wording.ts';

function groupLabelOf(scene: Scene, { path }: Parameter): string {
  const owner = path.slice(0, path[0] === 'fates' ? 1 : 2);
  if (path.length === 1) return 'Scene';
  const name =
    path[0] === 'forces' || path[0] === 'fates'
      ? ''
      : ` ${(valueAt(scene, [...owner, 'name']) as string | undefined) ?? owner[1]}`;
  return `${schemaAt(scene, owner)?.title}${name}`;
}

/** Default ranges for the parameters whose sliders span too much for a useful sweep. */
const DEFAULT_RANGES: Record<string, [number, number]> = {
  'forces.mobius.gm': [50, 150],
  'bodies.0.jumpSpeed': [4, 7],
  'forces.thrust.acceleration': [0, 1],
};

/**
 * A drop-down list of the scene's numeric parameters, with inputs for a range. Their ids are `ID`, `ID-from` and
 * `ID-to`.
 */
export class ParameterPicker {
  private readonly id: string;
  private parameters = new Map<string, [number, number]>();

  constructor(id: string) {
    this.id = id;
    byId(id).addEventListener('change', () => this.resetRange());
  }

  get path(): string {
    return byId<HTMLSelectElement>(this.id).value;
  }

  get range(): { from: number; to: number } {
    return { from: readNumber(`${this.id}-from`), to: readNumber(`${this.id}-to`) };
  }

  set range({ from, to }: { from: number; to: number }) {
    input(`${this.id}-from`).value = String(from);
    input(`${this.id}-to`).value = String(to);
  }

  /** A path that the list lacks, as one from a file may be, is added to it. */
  select(scene: Scene, { path, from, to }: Axis): void {
    const select = byId<HTMLSelectElement>(this.id);
    if (![...select.options].some(({ value }) => value === path))
      select.append(new Option(inPanelWords(path, scene), path));
    select.value = path;
    this.range = { from, to };
  }

  private resetRange(): void {
    const [from, to] = this.parameters.get(this.path) ?? [0, 1];
    this.range = { from, to };
  }

  /** Empties the list, so that the next `update` selects a default. */
  clear(): void {
    this.parameters.clear();
    byId(this.id).replaceChildren();
  }

  /**
   * Lists the scene's parameters. It keeps the selection if the scene still has it, and otherwise selects the first
   * path that ends in one of `preferred`.
   */
  update(
    scene: Scene,
    preferred: readonly string[],
    accepts: (parameter: Parameter) => boolean = () => true,
  ): void {
    const parameters = parametersOf(scene).filter(accepts);
    const paths = parameters.map(({ path }) => path.join('.'));
    const unchanged = paths.join() === [...this.parameters.keys()].join();
    const [select, before] = [byId<HTMLSelectElement>(this.id), this.path];
    this.parameters = new Map(
      parameters.map(({ path, slider }, index) => {
        const value = (valueAt(scene, path) as number | undefined) ?? 0;
        const span = Math.abs(value) || 1;
        return [
          paths[index]!,
          DEFAULT_RANGES[paths[index]!] ?? slider ?? [value - span / 2, value + span / 2],
        ];
      }),
    );
    if (unchanged) return;
    const groups = new Map<string, HTMLOptGroupElement>();
    for (const [index, parameter] of parameters.entries()) {
      const label = groupLabelOf(scene, parameter);
      if (!groups.has(label)) groups.set(label, Object.assign(document.createElement('optgroup'), { label }));
      const part = parameter.path
        .slice(2, -1)
        .filter(
          (key) => ['stretch', 'shear', 'bend', 'links'].includes(String(key)) || typeof key === 'number',
        );
      groups
        .get(label)!
        .append(
          new Option(
            part.length > 0 ? `${parameter.label}, ${part.join(' ')}` : parameter.label,
            paths[index],
          ),
        );
    }
    select.replaceChildren(...groups.values());
    const fallback = preferred.flatMap((suffix) => paths.filter((path) => path.endsWith(suffix)))[0];
    select.value = paths.includes(before) ? before : (fallback ?? paths[0]!);
    if (select.value !== before) this.resetRange();
  }
}
