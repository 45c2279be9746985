import { SliderInputBindingApi, type BindingParams, type FolderApi } from 'tweakpane';
import type { Vector } from '../scene/fields.ts';
import type { Outline } from '../scene/outline.ts';

/** Shows the scene's present value without reporting it as an edit. */
export type Refresh = () => void;

export interface Field<Value> {
  outline: Outline;
  read: () => Value;
  /** Takes the value as `--set` would. */
  write: (text: string) => void;
}

/** Tweakpane edits a copy, so that its rounding and clamping never reach the scene. */
function addControl<Value>(
  folder: FolderApi,
  { outline, read, write }: Field<Value>,
  parameters: BindingParams,
  toText: (value: Value) => string,
): { binding: ReturnType<FolderApi['addBinding']>; refresh: Refresh } {
  const copy = { value: read() };
  const label = outline.unit ? `${outline.title} (${outline.unit})` : outline.title;
  const binding = folder.addBinding(copy, 'value', { ...parameters, label });
  binding.element.title = outline.description ?? '';
  for (const input of binding.element.querySelectorAll('input, select, [tabindex]'))
    input.ariaLabel = label ?? null;

  let refreshing = false;
  binding.on('change', ({ value }) => refreshing || write(toText(value)));
  const refresh = (): void => {
    refreshing = true;
    copy.value = read();
    if (binding instanceof SliderInputBindingApi) {
      binding.min = Math.min(binding.min, Number(copy.value));
      binding.max = Math.max(binding.max, Number(copy.value));
    }
    binding.refresh();
    refreshing = false;
  };
  refresh();
  return { binding, refresh };
}

function sixDigits(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function addNumber(folder: FolderApi, field: Field<number>): Refresh {
  const whole = field.outline.type === 'integer';
  const [min, max] = field.outline.slider ?? [];
  const format = whole ? (value: number): string => Math.round(value).toLocaleString('en') : sixDigits;
  const keyScale =
    whole || min === undefined || max === undefined ? 1 : 10 ** Math.floor(Math.log10((max - min) / 30));
  const { binding, refresh } = addControl(
    folder,
    field,
    { min, max, format, keyScale, pointerScale: keyScale / 10 },
    (value) =>
      whole
        ? String(Math.round(value))
        : String(Number((Math.round((100 * value) / keyScale) * (keyScale / 100)).toPrecision(10))),
  );

  // Typed text goes straight to the schema: Tweakpane would clamp it to the slider, or drop it in silence.
  const input = binding.element.querySelector('input')!;
  const onTyped = (event: Event): void => {
    event.stopPropagation();
    const typed = input.value.trim();
    input.value = format(field.read());
    field.write(whole && /^\d{1,3}([,\s]\d{3})+$/.test(typed) ? typed.replaceAll(/\D/g, '') : typed);
  };
  binding.element.addEventListener('change', onTyped, { capture: true });
  return refresh;
}

export function addChoice(folder: FolderApi, field: Field<string>): Refresh {
  const options = field.outline.enum!.map((value) => ({ text: value, value }));
  return addControl(folder, field, { options }, String).refresh;
}

export function addSwitch(folder: FolderApi, field: Field<boolean>): Refresh {
  return addControl(folder, field, {}, String).refresh;
}

export function addVector(folder: FolderApi, { outline, read, write }: Field<Vector>): Refresh {
  const asPoint = (): Record<'x' | 'y' | 'z', number> => {
    const [x, y, z] = read();
    return { x, y, z };
  };
  return addControl(
    folder,
    { outline, read: asPoint, write },
    { format: sixDigits },
    ({ x, y, z }) => `${x},${y},${z}`,
  ).refresh;
}

/** A list of options as one switch for each. */
export function addOptions(folder: FolderApi, { outline, read, write }: Field<string[]>): Refresh[] {
  const options = (outline.items as Outline).enum!;
  return options.map((option) =>
    addSwitch(folder, {
      outline: { title: option, description: outline.description },
      read: () => read().includes(option),
      write: (on) =>
        write(
          JSON.stringify(
            options.filter((other) => (other === option ? on === 'true' : read().includes(other))),
          ),
        ),
    }),
  );
}
