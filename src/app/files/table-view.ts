import { quantile } from 'd3-array';
import { vec3d } from 'wgpu-matrix';
import type { Vector } from '../../scene/fields.ts';
import type { Camera, View } from '../../scene/view.ts';

/** The number of a table's rows that are sampled to frame it. */
const FRAMING_SAMPLE = 2000;
/** The camera's distance, as a multiple of the radius that contains 90% of the particles. */
const FRAMING_DISTANCE = 3.5;

/** Moves the camera to frame the particles, if most would otherwise be out of view or too close together to see. */
function frameParticles(camera: Camera, positions: readonly Vector[]): Camera {
  const sample = positions.filter((_, index) => index % Math.ceil(positions.length / FRAMING_SAMPLE) === 0);
  const distanceToFit = (from: Vector): number =>
    FRAMING_DISTANCE * (quantile(sample, 0.9, (to) => vec3d.distance(from, to)) ?? 0);
  const target = [0, 1, 2].map((axis) => quantile(sample, 0.5, (position) => position[axis]) ?? 0) as Vector;
  const distance = distanceToFit(target) || camera.distance;
  const isInView = distanceToFit(camera.target) < 2 * camera.distance && distance > camera.distance / 20;
  return isInView ? camera : { ...camera, target, distance };
}

/** Adapts a view to imported particles, which have no gun to aim and no exits or links to colour by. */
export function viewOfTable(view: View, positions: readonly Vector[]): View {
  const colorBy = view.colorBy === 'exit' || view.colorBy === 'strain' ? 'energy' : view.colorBy;
  return { ...view, colorBy, click: 'nothing', camera: frameParticles(view.camera, positions) };
}
