import type { FolderApi } from 'tweakpane';
import { withSettings } from '../../../scene/edit.ts';
import { valueAt, type Path } from '../../../scene/json-schema.ts';
import type { Motion } from '../../../scene/motion/schema.ts';
import type { Session } from '../../session.ts';
import { reportErrors } from '../notices.ts';

/** The keyframes with one more, a second after the last and like it. */
function withAnother(keyframes: Motion['keyframes']): object[] {
  const last = keyframes.at(-1);
  return [
    ...keyframes,
    { offset: [0, 0, 0], rotationDeg: [0, 0, 0], ...last, time: last ? last.time + 1 : 0 },
  ];
}

/** For the path of a motion, adds a button that appends a keyframe. For that of one of its keyframes, adds one that removes it. */
export function addMotionButton(folder: FolderApi, session: Session, path: Path): void {
  const isKeyframe = path.at(-3) === 'motion' && path.at(-2) === 'keyframes';
  if (!isKeyframe && (path.at(-1) !== 'motion' || path.length !== 3)) return;
  const list = [...path.slice(0, 3), 'keyframes'];
  folder.addButton({ title: isKeyframe ? 'Remove this keyframe' : 'Add a keyframe' }).on('click', () =>
    reportErrors(
      session.edit((scene) => {
        const keyframes = valueAt(scene, list) as Motion['keyframes'];
        const edited = isKeyframe ? keyframes.toSpliced(Number(path.at(-1)), 1) : withAnother(keyframes);
        return withSettings(scene, [`${list.join('.')}=${JSON.stringify(edited)}`]);
      }),
    ),
  );
}
