import { byId, textElement } from '../dom.ts';

/** The plots' legend. Pressing an entry shows its line alone, and pressing it again shows them all. */
export class PlotLegend {
  /** The index of the line that is shown alone. */
  only: number | undefined;
  private readonly items: HTMLElement[];

  constructor(labels: readonly string[], onChange: () => void) {
    const buttons = labels.map((label) =>
      Object.assign(textElement('button', label), { ariaPressed: 'false', title: 'Show this line alone' }),
    );
    this.items = buttons.map((button, index) => {
      button.addEventListener('click', () => {
        this.only = this.only === index ? undefined : index;
        for (const [at, other] of buttons.entries()) other.ariaPressed = String(at === this.only);
        onChange();
      });
      const item = textElement('li', '');
      item.append(button);
      return item;
    });
    byId('plot-legend').replaceChildren(...this.items);
  }

  /** False once another plot has put its own legend there. */
  get isShown(): boolean {
    return this.items[0]?.isConnected ?? false;
  }

  setColours(colours: readonly string[]): void {
    for (const [index, item] of this.items.entries()) item.style.setProperty('--colour', colours[index]!);
  }
}
