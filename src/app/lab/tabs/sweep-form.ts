import { InputError } from '../../../core/errors.ts';
import type { Settings } from '../../../io/study/study.ts';
import { evenlySpaced, MAX_SWEEP_VALUES } from '../../../lab/ranges.ts';
import type { Target } from '../../../lab/sweep/solve.ts';
import type { SweepAxis } from '../../../lab/sweep/sweep.ts';
import type { Scene } from '../../../scene/schema.ts';
import { byId } from '../../ui/dom.ts';
import { input, readNumber } from '../../ui/forms.ts';
import { rounded } from '../captions.ts';
import { ParameterPicker } from './parameter-picker.ts';

type Axes = Pick<Settings<'sweep'>, 'path' | 'values' | 'second'>;

/** A heat map has the square of this many values. */
const MAX_DEFAULT_SIDE = 11;
const AXIS_INPUTS = ['path', 'path-from', 'path-to', 'second', 'second-from', 'second-to', 'values'];

/** The inputs for a sweep's values and for the target to solve for. */
export class SweepForm {
  private readonly pickers = [
    new ParameterPicker('sweep-path'),
    new ParameterPicker('sweep-second'),
  ] as const;
  /** A file's values need not be evenly spaced, so they hold until the user changes the inputs that stand for them. */
  private filled: { axes: Axes; text: string } | undefined;

  constructor() {
    input('sweep-two').addEventListener('change', () => {
      const { checked } = input('sweep-two');
      this.setHeatMap(checked);
      if (checked && Number(input('sweep-values').value) > MAX_DEFAULT_SIDE)
        input('sweep-values').value = String(MAX_DEFAULT_SIDE);
    });
  }

  clear(): void {
    for (const picker of this.pickers) picker.clear();
    this.filled = undefined;
  }

  update(scene: Scene): void {
    const { controls } = scene.view;
    this.pickers[0].update(scene, ['thrust.acceleration', 'mobius.gm', 'acceleration.2', ...controls]);
    this.pickers[1].update(scene, ['jumpSpeed', ...controls.slice(1), 'duration']);
  }

  /** `isSpaced` is set if the values are evenly spaced ones, which a field of whole numbers rounds. */
  readAxes(): Axes & { isSpaced: boolean } {
    if (this.filled?.text === this.text()) return { ...this.filled.axes, isSpaced: false };
    const axisOf = ({ path, range }: ParameterPicker): SweepAxis => {
      const count = readNumber('sweep-values');
      if (!Number.isInteger(count) || count < 1 || count > MAX_SWEEP_VALUES)
        throw new InputError(
          `Values: found ${count}; allowed: a whole number from 1 to ${MAX_SWEEP_VALUES.toLocaleString('en')}`,
        );
      if ((range.from === range.to) !== (count === 1))
        throw new InputError(
          `found ${count} from ${range.from} to ${range.to}; allowed: two different ends and at least 2 values`,
        );
      return { path, values: evenlySpaced(range.from, range.to, count) };
    };
    const second = input('sweep-two').checked ? axisOf(this.pickers[1]) : undefined;
    return { ...axisOf(this.pickers[0]), second, isSpaced: true };
  }

  readTarget(): Target {
    return {
      lostAtMost: input('solve-percent').value.trim() ? readNumber('solve-percent') / 100 : undefined,
      where: input('solve-where').value.trim() || undefined,
      flyingIsLost: input('solve-flying').checked,
    };
  }

  fill(scene: Scene, { path, values, second, target }: Settings<'sweep'>): void {
    for (const [index, axis] of [{ path, values }, second].entries())
      if (axis)
        this.pickers[index]!.select(scene, {
          path: axis.path,
          from: axis.values[0]!,
          to: axis.values.at(-1)!,
        });
    input('sweep-values').value = String(values.length);
    this.setHeatMap(second !== undefined);
    this.filled = { axes: { path, values, second }, text: this.text() };
    if (!target) return;
    input('solve-percent').value =
      target.lostAtMost === undefined ? '' : rounded(100 * target.lostAtMost, 12);
    input('solve-where').value = target.where ?? '';
    input('solve-flying').checked = target.flyingIsLost;
  }

  setHeatMap(isHeatMap: boolean): void {
    input('sweep-two').checked = byId('solve-form').hidden = isHeatMap;
    byId('sweep-second-row').hidden = !isHeatMap;
  }

  private text(): string {
    const ids = AXIS_INPUTS.filter((id) => input('sweep-two').checked || !id.startsWith('second'));
    return ids.map((id) => input(`sweep-${id}`).value).join('\n');
  }
}
