import type { FolderApi } from 'tweakpane';
import { withSettings } from '../../../scene/edit.ts';
import type { Scene } from '../../../scene/schema.ts';
import type { Session } from '../../session.ts';
import { reportErrors } from '../notices.ts';

/** Adds a button that appends an event, or that removes the one at `index`. */
export function addEventButton(folder: FolderApi, session: Session, index?: number): void {
  folder.addButton({ title: index === undefined ? 'Add an event' : 'Remove this event' }).on('click', () =>
    reportErrors(
      session.edit((scene) => {
        const { events = [], escapeRadius } = scene.fates!;
        let number = 1;
        while (events.some(({ name }) => name === `event ${number}`)) number++;
        const added = { name: `event ${number}`, when: `z > ${escapeRadius / 2}` };
        return withSettings(scene, [
          `fates.events=${JSON.stringify(index === undefined ? [...events, added] : events.toSpliced(index, 1))}`,
        ]);
      }),
    ),
  );
}

/** The keyframes with the present camera at `time`, in place of any that was there. */
function keyframesWith({ camera, cameraKeyframes = [] }: Scene['view'], time: number): object[] {
  const [earlier, later] = [
    cameraKeyframes.filter((each) => each.time < time),
    cameraKeyframes.filter((each) => each.time > time),
  ];
  // The camera's azimuth wraps around, and the path takes the shorter way from the keyframe before.
  const last = earlier.findLast((each) => each.azimuthDeg !== undefined)?.azimuthDeg ?? camera.azimuthDeg;
  const azimuthDeg = camera.azimuthDeg + 360 * Math.round((last - camera.azimuthDeg) / 360);
  return [...earlier, { time, ...camera, azimuthDeg }, ...later];
}

/** Adds a button that makes the present camera a keyframe, or that removes the keyframe at `index`. */
export function addKeyframeButton(folder: FolderApi, session: Session, index?: number): void {
  const title = index === undefined ? 'Add a camera keyframe for videos' : 'Remove this keyframe';
  folder.addButton({ title }).on('click', () =>
    reportErrors(
      session.edit((scene) => {
        const { view } = scene;
        const keyframes =
          index === undefined
            ? keyframesWith(view, Number(session.time.toPrecision(6)))
            : view.cameraKeyframes!.toSpliced(index, 1);
        return withSettings(scene, [
          `view.cameraKeyframes=${JSON.stringify(keyframes.length > 0 ? keyframes : null)}`,
        ]);
      }),
    ),
  );
}
