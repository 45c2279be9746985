import type { Vector } from '../../scene/fields.ts';
import { boundsOf } from '../../scene/mesh/bounds.ts';
import type { ImportedMesh } from '../../scene/mesh/fields.ts';
import { placedVertices } from '../../scene/mesh/geometry.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';

/** That of a light fabric, in kg/m². */
const AREAL_DENSITY = 0.2;
/** A mesh that is lower than this fraction of its longest side lies flat, and has no top to hang from. */
const FLAT = 0.05;
const GRAVITY = 9.81;

const rounded = (value: number): number => Number(value.toPrecision(2));

/** A scene in which a mesh hangs as cloth in a breeze, with a step and a camera that suit its size. */
export function sceneOfMesh(name: string, mesh: ImportedMesh): Scene {
  const vertices = placedVertices({ ...mesh, scale: 1, rotationDeg: [0, 0, 0], position: [0, 0, 0] });
  const [low, high] = boundsOf(vertices);
  const sides = high.map((end, axis) => end - low[axis]!) as Vector;
  const size = Math.max(...sides);
  const distance = (a: number, b: number): number =>
    Math.hypot(...vertices[a]!.map((value, axis) => value - vertices[b]![axis]!));
  const perimeter = (face: number[]): number =>
    face.reduce((sum, corner, at) => sum + distance(corner, face.at(at - 1)!), 0);
  const spacing =
    mesh.faces.reduce((sum, face) => sum + perimeter(face) / face.length, 0) / mesh.faces.length;
  // At this step the links of a mesh that hangs by its diagonal stretch by under 2%.
  const dt = rounded(
    Math.min((0.17 * spacing) / Math.sqrt(GRAVITY * Math.hypot(...sides)), 0.004 * Math.sqrt(size)),
  );
  const mass = rounded(AREAL_DENSITY * spacing ** 2);
  const springs = (fraction: number): object => ({ springConstant: rounded((fraction * mass) / dt ** 2) });
  const isFlat = sides[2] < FLAT * size;
  const wind = rounded(Math.min(1.2, 2 * Math.sqrt(size)));
  return parseScene({
    version: 1,
    name: name.slice(0, 80),
    description: `A mesh of ${mesh.faces.length.toLocaleString('en')} faces, as cloth in a breeze. Select it under Objects to change its pins, its links or its up axis.`,
    dt,
    duration: 20,
    forces: { gravity: {}, drag: { linear: rounded(0.2 * mass), wind: [wind / 2, wind, 0] } },
    bodies: [
      {
        type: 'mesh',
        ...mesh,
        pinnedAt: isFlat ? ['back'] : ['top'],
        mass,
        airDrag: 0.6,
        shear: springs(0.002),
        bend: springs(0.002),
      },
    ],
    view: {
      colorBy: 'plain',
      controls: ['forces.drag.wind', 'bodies.0.airDrag'],
      camera: {
        target: low.map(
          (start, axis) => start + sides[axis]! / 2 - (isFlat && axis === 2 ? sides[1] / 3 : 0),
        ),
        distance: rounded(2.3 * size),
        azimuthDeg: sides[0] < sides[1] / 2 ? -25 : -115,
        elevationDeg: 15,
      },
    },
  });
}
