import * as z from 'zod';

export type Vector = [x: number, y: number, z: number];

/** What the panel, the error messages and the reference page know about a field. */
export interface FieldInfo {
  title: string;
  description: string;
  unit?: string;
  /** The range worth exploring. Values outside it are still valid. */
  slider?: [min: number, max: number];
  /** The title of the panel's switch, for a number that may be left out. */
  toggle?: string;
  /** The panel keeps the field in a closed folder. */
  advanced?: boolean;
  /** The field holds a formula, or three. */
  formula?: boolean;
}

interface Bounds {
  min?: number;
  /** An exclusive lower bound. */
  above?: number;
  max?: number;
}

/** Every number travels to the GPU as an f32, which ends at 3.4e38. */
export const LARGEST_NUMBER = 1e38;

function bounded(
  base: z.ZodNumber,
  { min = -LARGEST_NUMBER, above, max = LARGEST_NUMBER }: Bounds,
): z.ZodNumber {
  return (above === undefined ? base.min(min) : base.gt(above)).max(max);
}

export function quantity(initial: number, bounds: Bounds, info: FieldInfo): z.ZodDefault<z.ZodNumber> {
  return bounded(z.number(), bounds)
    .default(initial)
    .meta({ ...info });
}

/** A number that may be left out, and then has no default. */
export function optionalQuantity(bounds: Bounds, info: FieldInfo): z.ZodOptional<z.ZodNumber> {
  return bounded(z.number(), bounds)
    .optional()
    .meta({ ...info });
}

export function integer(initial: number, bounds: Bounds, info: FieldInfo): z.ZodDefault<z.ZodNumber> {
  return bounded(z.int(), bounds)
    .default(initial)
    .meta({ ...info });
}

export function choice<const Options extends readonly [string, ...string[]]>(
  options: Options,
  info: FieldInfo,
): z.ZodDefault<z.ZodEnum<{ [Option in Options[number]]: Option }>> {
  const [initial] = options;
  return z
    .enum(options)
    .default(initial as never)
    .meta({ ...info });
}

const component = bounded(z.number(), {});
export const vectorSchema = z.tuple([component, component, component]);

export function vector(initial: Vector, info: FieldInfo): z.ZodDefault<typeof vectorSchema> {
  return vectorSchema.default(() => [...initial] as Vector).meta({ ...info });
}
