import * as z from 'zod';
import { optionalQuantity, quantity } from '../fields.ts';

/** The scene fields of a link's spring and dampers. */
export const linkMaterial = {
  springConstant: optionalQuantity(
    { min: 0 },
    {
      title: 'Spring constant',
      unit: 'N/m',
      slider: [0, 1000],
      toggle: 'Springy',
      description: 'The stiffness of each link. Without it the link is rigid.',
    },
  ),
  damping: quantity(
    0,
    { min: 0 },
    {
      title: 'Damping',
      unit: 'kg/s',
      slider: [0, 5],
      description: 'Resists a change in the length of a link.',
    },
  ),
  innerFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Inner friction',
      unit: 'kg/s',
      slider: [0, 2],
      description: "Resists any difference between the velocities of a link's ends.",
    },
  ),
};

export const restLength = optionalQuantity(
  { min: 0 },
  {
    title: 'Rest length',
    unit: 'm',
    slider: [0, 2],
    toggle: 'Own rest length',
    description: "The length at which a link exerts no force. If left out, it is the link's starting length.",
  },
);

export type LinkMaterial = z.output<z.ZodObject<typeof linkMaterial>>;

export const breakingStrain = optionalQuantity(
  { min: 0 },
  {
    title: 'Breaking strain',
    slider: [0, 1],
    toggle: 'Tears',
    description:
      'A link breaks for good once it is longer than its rest length by this fraction. If left out, none does. In cloth it applies to the stretch links, and the others go with them.',
  },
);

type Described = { description: string };
type LinkGroupField = z.ZodPrefault<z.ZodObject<typeof linkMaterial, z.core.$strict>>;

function linkGroupField(
  initial: { springConstant?: number },
  title: string,
  { description }: Described,
): LinkGroupField {
  return z.strictObject(linkMaterial).prefault(initial).meta({ title, description });
}

/** The fields of cloth, whether it is a grid or a mesh. The arguments say where each group's links are. */
export function clothFields(
  stretch: Described,
  shear: Described,
  bend: Described,
): Record<'stretch' | 'shear' | 'bend', LinkGroupField> & {
  airDrag: z.ZodDefault<z.ZodNumber>;
  breakingStrain: typeof breakingStrain;
} {
  return {
    airDrag: quantity(
      0,
      { min: 0 },
      {
        title: 'Air drag',
        unit: 'kg/m³',
        slider: [0, 3],
        description:
          'The pressure on a face per square of its speed through the air, whose wind is that of `forces.drag`.',
      },
    ),
    breakingStrain,
    stretch: linkGroupField({}, 'Stretch links', stretch),
    shear: linkGroupField({ springConstant: 100 }, 'Shear links', shear),
    bend: linkGroupField({ springConstant: 10 }, 'Bend links', bend),
  };
}

export type ClothLinks = Omit<z.output<z.ZodObject<ReturnType<typeof clothFields>>>, 'airDrag'>;
