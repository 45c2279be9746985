export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Sets text and never HTML, because a scene's name may come from an untrusted link. */
export function textElement(tag: string, text: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function buttonElement(
  text: string,
  onClick: (event: MouseEvent) => void,
  title = '',
): HTMLButtonElement {
  const button = Object.assign(document.createElement('button'), {
    type: 'button',
    textContent: text,
    title,
  });
  button.addEventListener('click', onClick);
  return button;
}

/** Skips unchanged text, since every change makes the browser repaint the overlay above the canvas. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function legendItem(label: string, colour: string): HTMLElement {
  const item = textElement('li', label);
  item.style.setProperty('--colour', colour);
  return item;
}

/** Matches when the window is large enough for the panel and the plots to be open beside the scene. */
export const largeWindow = matchMedia('(min-width: 1000px) and (min-height: 600px)');
