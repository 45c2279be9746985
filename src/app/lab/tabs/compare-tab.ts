import { InputError, messageOf } from '../../../core/errors.ts';
import { parametersOf, withValues, type Parameter } from '../../../lab/parameter.ts';
import { resolvePath } from '../../../scene/edit.ts';
import { valueAt } from '../../../scene/json-schema.ts';
import { parseScene } from '../../../scene/parse.ts';
import type { Scene } from '../../../scene/schema.ts';
import { sameStructure } from '../../../simulation/structure.ts';
import type { Router } from '../../router.ts';
import type { Session } from '../../session.ts';
import { byId } from '../../ui/dom.ts';
import { input } from '../../ui/forms.ts';
import { reportErrors } from '../../ui/notices.ts';
import { inPanelWords } from '../../ui/wording.ts';
import { rounded } from '../captions.ts';
import { fieldNamesOf, withFieldNames, withPaths } from '../field-names.ts';

/** The suggested settings are these multiples of a number's present value. */
const FACTORS = [0.8, 1, 1.2, 1.4];

function settingInputs(): HTMLInputElement[] {
  return [0, 1, 2, 3].map((index) => input(`compare-${index}`));
}

/** The values near a number's own that the scene allows. Around 0 they are tenths of its slider. */
function suggestionsFor(scene: Scene, { path, isInteger, slider }: Parameter): string[] {
  const value = (valueAt(scene, path) as number | undefined) ?? 0;
  const near = FACTORS.map((factor, index) => (value ? factor * value : (index * (slider?.[1] ?? 10)) / 10));
  const whole = FACTORS.map(
    (factor, index) => Math.round(factor * value) + (Math.abs(value) < 5 ? index - 1 : 0),
  );
  return [...new Set(isInteger ? whole : near)].flatMap((each) => {
    try {
      withValues(scene, [path, each]);
      return `${path.join('.')}=${each === value ? each : rounded(each, 3)}`;
    } catch {
      return [];
    }
  });
}

/** The number that the scene's panel shows first, or else the first of a force. */
function mainParameter(scene: Scene, parameters: readonly Parameter[]): Parameter | undefined {
  const controls = scene.view.controls.map((text) => {
    try {
      return resolvePath(scene, text).join('.');
    } catch {
      return text;
    }
  });
  const isSet = ({ path }: Parameter): boolean => Boolean(valueAt(scene, path));
  const [first] = [...controls, 'forces.', 'bodies.', ''].flatMap((start) =>
    parameters.filter((each) => isSet(each) && each.path.join('.').startsWith(start)),
  );
  return first;
}

/** Shows two to four variants of the live scene side by side. */
export class CompareTab {
  private readonly session: Session;
  private parameters: Parameter[] = [];
  private seen: Scene | undefined;

  constructor(session: Session, router: Router) {
    this.session = session;
    byId('compare-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.report(
        this.show(
          settingInputs().flatMap(({ value }) => value.trim() || []),
          2,
        ),
      );
    });
    byId('compare-stop').addEventListener('click', () => this.report(this.show([], 0)));
    byId('compare-preset').addEventListener('click', () => reportErrors(router.navigate('compare')));
    const select = byId<HTMLSelectElement>('compare-path');
    select.addEventListener('change', () =>
      this.fill(suggestionsFor(session.scene, this.parameters[select.selectedIndex]!)),
    );
  }

  /** Forgets the settings, after another scene has been opened. */
  clear(): void {
    this.seen = undefined;
    byId('compare-status').textContent = '';
  }

  /** Lists the scene's numbers. The inputs change only for a new scene or a new comparison. */
  refresh(): void {
    const [{ scene }, seen] = [this.session, this.seen];
    this.seen = scene;
    const select = byId<HTMLSelectElement>('compare-path');
    if (!seen || !sameStructure(seen, scene)) {
      const [names, before] = [fieldNamesOf(scene), seen && select.value];
      this.parameters = parametersOf(scene).filter(({ path }) => names.has(path.join('.')));
      const paths = this.parameters.map(({ path }) => path.join('.'));
      select.replaceChildren(...paths.map((path) => new Option(names.get(path), path)));
      select.value =
        before && paths.includes(before)
          ? before
          : (mainParameter(scene, this.parameters)?.path.join('.') ?? '');
    }
    const { compare } = scene.view;
    const parameter = this.parameters[select.selectedIndex];
    if (compare.length > 0 && compare.join('\n') !== seen?.view.compare.join('\n')) this.fill(compare);
    else if (!seen) this.fill(parameter ? suggestionsFor(scene, parameter) : []);
  }

  private fill(entries: readonly string[]): void {
    for (const [index, field] of settingInputs().entries())
      field.value = withFieldNames(entries[index] ?? '', this.session.scene);
  }

  private async show(entries: string[], min: number): Promise<void> {
    if (entries.length < min) throw new InputError(`found ${entries.length} settings; allowed: two to four`);
    await this.session.edit((scene) => {
      const compare = entries.map((entry) => withPaths(entry, scene));
      return parseScene({ ...scene, view: { ...scene.view, compare } });
    });
  }

  private report(work: Promise<void>): void {
    void work
      .then(() => '', messageOf)
      .then((message) => (byId('compare-status').textContent = inPanelWords(message, this.session.scene)));
  }
}
