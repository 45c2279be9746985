import { SliderInputBindingApi, type BindingParams, type FolderApi } from 'tweakpane';
import type { Vector } from '../../scene/fields.ts';
import type { FieldSchema } from '../../scene/json-schema.ts';

/** Shows the scene's present value without reporting it as an edit. */
export type Refresh = () => void;

export interface Field<Value> {
  outline: FieldSchema;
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
    if (binding instanceof SliderInputBindingApi && outline.slider) {
      binding.min = Math.min(outline.slider[0], Number(copy.value));
      binding.max = Math.max(outline.slider[1], Number(copy.value));
    }
    binding.refresh();
    refreshing = false;
  };
  refresh();
  return { binding, refresh };
}

/**
 * Typed text goes straight to the schema: Tweakpane would clamp it to the slider, or drop it in silence.
 * `take` returns what the box shows until the scene has changed.
 */
function onTyped(row: HTMLElement, take: (text: string, box: number) => string): void {
  const boxes = [...row.querySelectorAll('input')];
  const listener = (event: Event): void => {
    event.stopPropagation();
    const input = event.target as HTMLInputElement;
    input.value = take(input.value.trim(), boxes.indexOf(input));
  };
  row.addEventListener('change', listener, { capture: true });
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

  onTyped(binding.element, (typed) => {
    field.write(whole && /^\d{1,3}([,\s]\d{3})+$/.test(typed) ? typed.replaceAll(/\D/g, '') : typed);
    return format(field.read());
  });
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
  const field = { outline, read: asPoint, write };
  const { binding, refresh } = addControl(
    folder,
    field,
    { format: sixDigits },
    ({ x, y, z }) => `${x},${y},${z}`,
  );
  onTyped(binding.element, (typed, axis) => {
    write(
      read()
        .map((value, other) => (other === axis ? typed : value))
        .join(),
    );
    return sixDigits(read()[axis]!);
  });
  return refresh;
}

/** A list of options as one switch for each. */
export function addOptions(folder: FolderApi, { outline, read, write }: Field<string[]>): Refresh[] {
  const options = (outline.items as FieldSchema).enum!;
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
