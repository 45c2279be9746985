import * as z from 'zod';
import { choice, optionalQuantity, quantity, vector, vectorSchema } from './fields.ts';
import type { Forces } from './forces/index.ts';
import { FieldError } from './formula/fields.ts';
import { observablesOf, type Observables } from './formula/observable.ts';
import { LIMITS } from './limits.ts';
import { requireRisingTimes } from './motion/rising-times.ts';

/** A scene stores these fields only if they are set, so that one without them is stored as format version 1 began. */
export const VIEW_DEFAULTS = { colorFormula: 'energy', colorFrom: 0, colorTo: 1 };

const cameraSchema = z
  .strictObject({
    target: vector([0, 0, 0], {
      title: 'Target',
      unit: 'm',
      description: 'The point that the camera looks at.',
    }),
    distance: quantity(
      150,
      { above: 0 },
      { title: 'Distance', unit: 'm', description: "The camera's distance from the target." },
    ),
    azimuthDeg: quantity(
      -60,
      {},
      {
        title: 'Azimuth',
        unit: '°',
        description: 'Direction of the camera from the target, counter-clockwise from +X.',
      },
    ),
    elevationDeg: quantity(
      30,
      { min: -90, max: 90 },
      {
        title: 'Elevation',
        unit: '°',
        description: "The camera's angle above the XY plane.",
      },
    ),
  })
  .meta({ title: 'Camera', description: 'An orbiting camera with Z up.' });

const keyframeSchema = z
  .strictObject({
    time: quantity(
      0,
      { min: 0 },
      { title: 'Time', unit: 's', description: 'The simulated time at which the camera is here.' },
    ),
    target: vectorSchema
      .optional()
      .meta({ title: 'Target', unit: 'm', description: 'The point that the camera looks at.' }),
    distance: optionalQuantity(
      { above: 0 },
      { title: 'Distance', unit: 'm', description: 'The distance from the target.' },
    ),
    azimuthDeg: optionalQuantity(
      {},
      { title: 'Azimuth', unit: '°', description: 'It may pass 360, for whole turns.' },
    ),
    elevationDeg: optionalQuantity(
      { min: -90, max: 90 },
      { title: 'Elevation', unit: '°', description: 'The angle above the XY plane.' },
    ),
  })
  .meta({ title: 'Keyframe', description: "Some or all of the camera's fields at one time." });

export const viewSchema = z
  .strictObject({
    playbackSpeed: quantity(
      1,
      { above: 0 },
      {
        title: 'Playback speed',
        unit: '×',
        slider: [0.1, 40],
        description: 'Simulated seconds per real second. It never changes a trajectory.',
      },
    ),
    colorBy: choice(
      ['energy', 'fate', 'speed', 'exit', 'strain', 'orbit', 'plain', 'event', 'lyapunov', 'formula', 'body'],
      {
        title: 'Colour by',
        description:
          "What a particle's colour shows: whether its energy lets it escape (under a Sun, from the strip or the attractors), its fate, its speed, its exit, the strain of its links, what it orbits under a Sun, the event that ended its flight, its Lyapunov exponent, `colorFormula` or its body. With `plain` it shows nothing, and cloth is drawn as gingham.",
      },
    ),
    colorFormula: z.string().optional().meta({
      title: 'Colour formula',
      formula: true,
      default: VIEW_DEFAULTS.colorFormula,
      description: "The formula of a particle's state that `formula` colours by.",
    }),
    colorFrom: optionalQuantity(
      {},
      { title: 'Scale from', description: 'The start of the scale for `formula` and `lyapunov`.' },
    ).meta({ default: VIEW_DEFAULTS.colorFrom }),
    colorTo: optionalQuantity({}, { title: 'Scale to', description: 'The end of that scale.' }).meta({
      default: VIEW_DEFAULTS.colorTo,
    }),
    endedAtStart: z.boolean().optional().meta({
      title: 'Ended at start',
      default: false,
      description:
        'Draws each particle whose flight has ended where it started, which paints the basins of the fates.',
    }),
    typicalFlights: z.boolean().optional().meta({
      title: 'Typical flights',
      default: false,
      description: 'Draws the whole path of a median flight for each exit and fate.',
    }),
    palette: choice(['glacier', 'okabe-ito', 'tol'], {
      title: 'Palette',
      description: 'The set of colours. Each set stays distinct under the common kinds of colour blindness.',
    }),
    trails: quantity(
      0,
      { min: 0 },
      {
        title: 'Trails',
        unit: 's',
        slider: [0, 20],
        description: 'Simulated time in which a trail fades to 1/e; 0 is off.',
      },
    ),
    exposure: quantity(
      0,
      { min: -20, max: 20 },
      {
        title: 'Exposure',
        unit: 'stops',
        slider: [-4, 4],
        advanced: true,
        description: 'Brightens or darkens the picture, on top of the automatic exposure.',
      },
    ),
    topSpeed: quantity(
      6,
      { above: 0 },
      {
        title: 'Top speed',
        unit: 'm/s',
        slider: [1, 30],
        advanced: true,
        description: 'The end of the scale when colouring by speed.',
      },
    ),
    topStrain: quantity(
      0.05,
      { above: 0 },
      {
        title: 'Top strain',
        slider: [0.001, 0.5],
        advanced: true,
        description: "The end of the scale when colouring by strain, as a fraction of a link's rest length.",
      },
    ),
    plot: choice(['z', 'x', 'y', 'off'], {
      title: 'Plot',
      advanced: true,
      description:
        'The coordinate that a scene of up to 256 particles plots against time, beside the energy.',
    }),
    repeatAfter: quantity(
      0,
      { min: 0 },
      {
        title: 'Repeat after',
        unit: 's',
        slider: [0, 30],
        advanced: true,
        description: 'The page starts the scene again after this much simulated time; 0 is never.',
      },
    ),
    click: choice(['nothing', 'aim', 'send'], {
      title: 'Click',
      advanced: true,
      description:
        'What a click on a surface does: aim the first gun at it, or send the first particle there.',
    }),
    compare: z
      .array(z.string().max(1000))
      .max(4)
      .refine((entries) => entries.length !== 1, {
        message: 'found one entry; allowed: none, or two to four',
      })
      .default(() => [])
      .meta({
        title: 'Compare',
        description:
          'Shows the scene two to four times side by side. Each entry is `PATH=VALUE`, or several with `;` between them.',
      }),
    controls: z
      .array(z.string().max(200))
      .max(12)
      .default(() => [])
      .meta({
        title: 'Controls',
        description:
          'The PATHs that the panel shows first; without any, it shows the first force. One that names nothing is left out.',
      }),
    section: z.array(z.string()).length(3).optional().meta({
      title: 'Section',
      description:
        "The laboratory's first Poincaré section: the formula that rises through zero, and those of its two axes.",
    }),
    camera: cameraSchema.prefault({}),
    cameraKeyframes: z
      .array(keyframeSchema)
      .max(LIMITS.keyframes)
      .superRefine(requireRisingTimes)
      .optional()
      .meta({
        title: 'Camera keyframes',
        description:
          "The camera's path in a video, and in the pictures of `run`. Each field moves smoothly through the keyframes that have it, and one that none has stays as in `camera`.",
      }),
  })
  .meta({ title: 'View', description: 'How the page shows the scene. Nothing here affects the physics.' });

export type View = z.output<typeof viewSchema>;
export type Camera = View['camera'];

export function colourFormulaOf({ view, forces }: { view: View; forces: Forces }): Observables {
  return observablesOf([view.colorFormula ?? VIEW_DEFAULTS.colorFormula], forces, () => [
    'view',
    'colorFormula',
  ]);
}

export function colourRangeOf({
  colorFrom = VIEW_DEFAULTS.colorFrom,
  colorTo = VIEW_DEFAULTS.colorTo,
}: View): [number, number] {
  return [colorFrom, colorTo];
}

export function requireDrawable(scene: { view: View; forces: Forces; records?: string[] | undefined }): void {
  const { view, records } = scene;
  const [from, to] = colourRangeOf(view);
  if (view.colorBy === 'formula') colourFormulaOf(scene);
  if (from === to)
    throw new FieldError(
      ['view', 'colorTo'],
      `found ${to}, where the scale starts; allowed: any other number`,
    );
  if (view.colorBy === 'lyapunov' && !records?.includes('lyapunov'))
    throw new FieldError(
      ['view', 'colorBy'],
      'found "lyapunov"; allowed: only in a scene whose records include "lyapunov"',
    );
}
