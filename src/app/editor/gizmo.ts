// Draws the selected object's handles over the stage, and turns a drag of one into edits.
import { projectPath } from '../../render/paths.ts';
import type { Vector } from '../../scene/fields.ts';
import { parseScene } from '../../scene/parse.ts';
import { placementOf, sum } from '../../scene/placement.ts';
import { queryAt } from '../input/pointer.ts';
import { rayOf } from '../input/ray.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';
import { selectedEntry } from './actions.ts';
import { handlesOf, outlinesOf, pointUnder, type Handle } from './handles.ts';

/** The radius in CSS pixels of a handle as it is drawn, and of the circle in which it can be taken. */
const [KNOB_RADIUS, REACH] = [7, 14];

function svgElement(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export class Gizmo {
  private readonly session: Session;
  private readonly stage = byId('stage');
  private readonly overlay = svgElement('svg', { class: 'gizmo', 'aria-hidden': 'true' });

  constructor(session: Session) {
    this.session = session;
  }

  attach(): void {
    const { session } = this;
    this.stage.append(this.overlay);
    for (const type of ['change', 'framing']) session.addEventListener(type, () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.stage);
    // The stage would take the click that ends a drag for a selection.
    this.overlay.addEventListener('click', (event) => event.stopPropagation());
  }

  private draw(): void {
    const { scene, framedScene } = this.session;
    const path = scene.view.compare.length === 0 && selectedEntry(this.session);
    const placement = path && placementOf(scene, path);
    if (!placement) return this.overlay.replaceChildren();
    const size = { width: this.stage.clientWidth, height: this.stage.clientHeight };
    const project = (points: Vector[]): { x: number; y: number }[] =>
      projectPath({ ...framedScene, forces: {} }, points, size).filter(({ x, y }) => Number.isFinite(x + y));
    const line = (points: Vector[], kind: string): SVGElement =>
      svgElement('polyline', {
        class: kind,
        points: project(points)
          .map(({ x, y }) => `${x},${y}`)
          .join(' '),
      });
    const handles = handlesOf(
      scene,
      path,
      placement,
      (this.session.framing.scale * Math.min(size.width, size.height)) / 2,
    );
    const arrows = handles.filter(({ kind }) => kind.length === 1);
    const knobs = handles.flatMap((handle) =>
      project([handle.position]).map(({ x, y }) => {
        const knob = svgElement(
          'g',
          { class: `handle ${handle.kind}`, transform: `translate(${x} ${y})` },
          svgElement('title', {}, handle.label),
          svgElement('circle', { r: REACH, class: 'reach' }),
          svgElement('circle', { r: KNOB_RADIUS + (arrows.includes(handle) ? 2 : 0) }),
          svgElement('text', {}, arrows.includes(handle) ? handle.kind : ''),
        );
        knob.addEventListener('pointerdown', (down) => this.drag(handle, path[0] === 'bodies', down));
        return knob;
      }),
    );
    this.overlay.replaceChildren(
      ...outlinesOf(scene.view.camera, placement).map((points) => line(points, 'outline')),
      ...handles
        .filter((handle) => arrows.includes(handle) || handle.kind === 'aim')
        .map(({ position, kind }) => line([placement.centre, position], kind)),
      ...knobs,
    );
  }

  /** A body's handles place its start, so its drag restarts the scene. A collider or an attractor moves in the running one. */
  private drag(handle: Handle, isBody: boolean, down: PointerEvent): void {
    const { session, overlay } = this;
    const { selection } = session;
    const pointAt = (event: PointerEvent): Vector => {
      const { camera } = session.scene.view;
      const { x, y, z } = rayOf(camera, queryAt(session, this.stage, event)).ray;
      return pointUnder(handle, camera, [x, y, z]);
    };
    const start = pointAt(down);
    // A restart may take several frames, so each edit takes the newest offset and the others are skipped.
    let offset: Vector | undefined;
    const edit = (): Promise<void> =>
      session.edit(
        (scene) => {
          const taken = offset!;
          offset = undefined;
          return session.selection === selection ? parseScene(handle.moved(scene, taken)) : scene;
        },
        { restarts: isBody },
      );
    const dragging = new AbortController();
    const { signal } = dragging;
    down.stopPropagation();
    // The handles are redrawn as they move, so the overlay has to hold the pointer.
    overlay.setPointerCapture(down.pointerId);
    session.isPlacingBody = isBody;
    overlay.addEventListener(
      'pointermove',
      (event) => {
        const isQueued = offset !== undefined;
        offset = sum(pointAt(event), start, -1);
        if (!isQueued) reportErrors(edit());
      },
      { signal },
    );
    overlay.addEventListener(
      'lostpointercapture',
      () => {
        session.isPlacingBody = false;
        dragging.abort();
      },
      { signal },
    );
  }
}
