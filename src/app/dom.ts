export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Text always enters the page as text, because a scene's name may come from a stranger's link. */
export function textElement(tag: string, text: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function legendItem(label: string, colour: string): HTMLElement {
  const item = textElement('li', label);
  item.style.setProperty('--colour', colour);
  return item;
}

/** Wider than a phone, as the style sheets count it. */
export function isRoomy(): boolean {
  return matchMedia('(min-width: 721px)').matches;
}
