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
  /** The field is a position, or a list of them, which moves when its owner does. */
  isPoint?: boolean;
  /** The field leads from its owner's position to another of its points. */
  isEdge?: boolean;
  /** The field is a vector whose direction a handle turns. */
  isAim?: boolean;
  /** The field has an effect only while each of these fields beside it has one of the listed values. */
  onlyWith?: Record<string, string[]>;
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

export function point(initial: Vector, info: Omit<FieldInfo, 'unit'>): z.ZodDefault<typeof vectorSchema> {
  return vector(initial, { ...info, unit: 'm', isPoint: true });
}

/** The fields by which the page lists a body, a collider or an attractor. Neither affects the physics. */
export const listing = {
  name: z.string().min(1).max(200).optional().meta({
    title: 'Name',
    description: 'Stands for its index in a path, such as `bodies.NAME.count`.',
  }),
  hidden: z.boolean().optional().meta({
    title: 'Hidden',
    default: false,
    description: 'It is not drawn, but still takes part in the simulation.',
  }),
};
