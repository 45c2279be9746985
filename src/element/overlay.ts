import type { Scene } from '../scene/schema.ts';
import { legendEntriesOf } from '../view/legend.ts';
import css from './style.css?inline';

function part<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, name: string): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.part.add(name);
  return element;
}

/** The element's shadow tree: a message, or else a canvas under a button and a legend. */
export class Overlay {
  readonly button = part('button', 'button');
  private readonly root: ShadowRoot;
  private readonly message = part('p', 'message');
  private readonly controls = part('div', 'controls');
  private readonly legend = part('ul', 'legend');

  constructor(host: HTMLElement) {
    // A constructed sheet is allowed under a security policy that forbids inline styles.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.root = host.attachShadow({ mode: 'open' });
    this.root.adoptedStyleSheets = [sheet];
    this.controls.append(this.button, this.legend);
  }

  showMessage(text: string, role: 'status' | 'alert'): void {
    this.message.role = role;
    this.message.textContent = text;
    this.root.replaceChildren(this.message);
  }

  /** A canvas keeps its first kind of context, so each start takes a new one. */
  addCanvas(): HTMLCanvasElement {
    const canvas = part('canvas', 'canvas');
    this.root.prepend(canvas);
    return canvas;
  }

  showControls(): void {
    this.message.replaceWith(this.controls);
  }

  showPlaying(isPlaying: boolean): void {
    this.button.textContent = isPlaying ? 'Pause' : 'Play';
  }

  showLegend(scene: Scene): void {
    const items = legendEntriesOf(scene, ({ name, type }, index) => name ?? `${type} ${index + 1}`).map(
      ({ label, colour }) => {
        const item = document.createElement('li');
        item.textContent = label;
        item.style.setProperty('--colour', colour);
        return item;
      },
    );
    this.legend.replaceChildren(...items);
  }
}
