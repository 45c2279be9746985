export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Text always enters the page as text, because a scene's name may come from a stranger's link. */
export function textElement(tag: string, text: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Leaves unchanged text alone, since every change repaints the page over the canvas. */
export function show(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function legendItem(label: string, colour: string): HTMLElement {
  const item = textElement('li', label);
  item.style.setProperty('--colour', colour);
  return item;
}

/** Matches while the panel and the plots can be open beside the scene. */
export const roomy = matchMedia('(min-width: 1000px) and (min-height: 600px)');
