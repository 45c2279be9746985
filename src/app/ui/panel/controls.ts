import { SliderInputBindingApi, type BindingParams, type FolderApi } from 'tweakpane';
import type { Vector } from '../../../scene/fields.ts';
import type { FieldSchema } from '../../../scene/json-schema.ts';
import { reportErrors } from '../notices.ts';
import { parseTypedNumber } from '../typed-number.ts';

/** Updates a control to the scene's current value, without reporting that as an edit. */
export type Refresh = () => void;

export interface FieldBinding<Value> {
  schema: FieldSchema;
  read: () => Value;
  /** Sets the field from text, in the syntax of the command line's `--set`. */
  write: (text: string) => void;
}

/** Tweakpane edits a copy, so that its rounding and clamping never reach the scene. */
function addControl<Value>(
  folder: FolderApi,
  { schema, read, write }: FieldBinding<Value>,
  parameters: BindingParams,
  toText: (value: Value) => string,
): { binding: ReturnType<FolderApi['addBinding']>; refresh: Refresh } {
  const copy = { value: read() };
  const label = schema.unit ? `${schema.title} (${schema.unit})` : schema.title;
  const binding = folder.addBinding(copy, 'value', { ...parameters, label });
  binding.element.title = schema.description ?? '';
  for (const input of binding.element.querySelectorAll('input, select, [tabindex]'))
    input.ariaLabel = label ?? null;

  let refreshing = false;
  binding.on('change', ({ value }) => refreshing || write(toText(value)));
  const refresh = (): void => {
    refreshing = true;
    copy.value = read();
    if (binding instanceof SliderInputBindingApi && schema.slider) {
      binding.min = Math.min(schema.slider[0], Number(copy.value));
      binding.max = Math.max(schema.slider[1], Number(copy.value));
    }
    binding.refresh();
    refreshing = false;
  };
  refresh();
  return { binding, refresh };
}

/**
 * Intercepts typed text, so that the schema validates it. Tweakpane would clamp it to the slider or silently drop it.
 * `accept` returns the text to show until the scene has changed.
 */
function onTyped(row: HTMLElement, accept: (text: string, inputIndex: number) => string): void {
  const inputs = [...row.querySelectorAll('input')];
  const listener = (event: Event): void => {
    event.stopPropagation();
    const input = event.target as HTMLInputElement;
    input.value = accept(input.value.trim(), inputs.indexOf(input));
  };
  row.addEventListener('change', listener, { capture: true });
}

/** Passes each typed number to `write`, or says why it is none. */
function onTypedNumber(
  row: HTMLElement,
  { title = '', type }: FieldSchema,
  write: (number: number, inputIndex: number) => void,
  shown: (inputIndex: number) => string,
): void {
  onTyped(row, (typed, index) => {
    try {
      write(parseTypedNumber(typed, title, type === 'integer'), index);
    } catch (error) {
      reportErrors(Promise.reject(error));
    }
    return shown(index);
  });
}

function sixDigits(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function addNumber(folder: FolderApi, field: FieldBinding<number>): Refresh {
  const isInteger = field.schema.type === 'integer';
  const [min, max] = field.schema.slider ?? [];
  const format = isInteger ? (value: number): string => Math.round(value).toLocaleString('en') : sixDigits;
  const keyScale =
    isInteger || min === undefined || max === undefined ? 1 : 10 ** Math.floor(Math.log10((max - min) / 30));
  const { binding, refresh } = addControl(
    folder,
    field,
    { min, max, format, keyScale, pointerScale: keyScale / 10 },
    (value) =>
      isInteger
        ? String(Math.round(value))
        : String(Number((Math.round((100 * value) / keyScale) * (keyScale / 100)).toPrecision(10))),
  );

  onTypedNumber(
    binding.element,
    field.schema,
    (number) => field.write(String(number)),
    () => format(field.read()),
  );
  return refresh;
}

/**
 * A row for a formula or other text. `write` rejects if the text is refused. It then stays in the row, underlined, so
 * that the user can mend it.
 */
export function addText(
  folder: FolderApi,
  { schema, read, write }: Omit<FieldBinding<string>, 'write'> & { write: (text: string) => Promise<void> },
): Refresh {
  const { binding, refresh } = addControl(
    folder,
    { schema, read, write: () => {} },
    { view: 'text' },
    String,
  );
  const input = binding.element.querySelector('input')!;
  binding.element.classList.toggle('formula', schema.formula);
  input.spellcheck = false;
  let accepted = read();
  onTyped(binding.element, (typed) => {
    write(typed).then(
      () => (input.ariaInvalid = null),
      () => (input.ariaInvalid = 'true'),
    );
    return typed;
  });
  return () => {
    if (accepted === read()) return;
    accepted = read();
    input.ariaInvalid = null;
    refresh();
  };
}

export function addDropdown(folder: FolderApi, field: FieldBinding<string>): Refresh {
  const options = field.schema.enum!.map((value) => ({ text: value, value }));
  return addControl(folder, field, { options }, String).refresh;
}

export function addCheckbox(folder: FolderApi, field: FieldBinding<boolean>): Refresh {
  return addControl(folder, field, {}, String).refresh;
}

export function addVector(folder: FolderApi, { schema, read, write }: FieldBinding<Vector>): Refresh {
  const asPoint = (): Record<'x' | 'y' | 'z', number> => {
    const [x, y, z] = read();
    return { x, y, z };
  };
  const field = { schema, read: asPoint, write };
  const { binding, refresh } = addControl(
    folder,
    field,
    { format: sixDigits },
    ({ x, y, z }) => `${x},${y},${z}`,
  );
  onTypedNumber(
    binding.element,
    schema,
    (number, axis) => write(read().with(axis, number).join()),
    (axis) => sixDigits(read()[axis]!),
  );
  return refresh;
}

/** Adds a checkbox for each option of a field that holds a list of them. */
export function addCheckboxList(
  folder: FolderApi,
  { schema, read, write }: FieldBinding<string[]>,
): Refresh[] {
  const options = (schema.items as FieldSchema).enum!;
  return options.map((option) =>
    addCheckbox(folder, {
      schema: {
        title:
          schema.title === 'Records'
            ? `Record ${option}`
            : schema.title === 'Pinned at'
              ? `Pin ${option}`
              : option,
        description: schema.description,
      },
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
