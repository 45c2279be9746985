// Functions that run in the page under test. Playwright sends each as text, so none may use anything outside itself.

/**
 * Spaces the animation frames out. A software adapter otherwise fills every core with frames that no test looks at.
 * Playback keeps its speed, since a frame catches up on as much as 250 ms.
 */
export function limitFrameRate() {
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) => {
    if (globalThis.hasFullFrameRate) return request(callback);
    const isPlaying = document.querySelector('#pause')?.textContent === 'Pause';
    return setTimeout(request, isPlaying ? 150 : 30, callback);
  };
}

/** Notes a click on any control whose effect outlasts the scene, such as one that unfolds a part of the panel. */
export function watchLastingChanges() {
  const CONTROLS =
    '#panel :is(.tp-rotv_b, .tp-fldv_b), .tools [title^=Edit], #plots-enlarge, summary, .dismiss, #open-laboratory, #validate';
  const note = ({ target, isTrusted }) =>
    (globalThis.hasLastingChange ||= isTrusted && !!target.closest(CONTROLS));
  addEventListener('click', note, { capture: true });
}

/** Undoes what a test has done to the page, and opens the scene `fragment`, paused. Returns false if it cannot. */
export async function tidyUp(fragment: string): Promise<boolean> {
  if (globalThis.hasLastingChange || document.querySelector('#notices .failure')) return false;
  const dialog = document.querySelector('dialog[open]');
  if (dialog)
    await new Promise((resolve) => {
      dialog.addEventListener('close', resolve, { once: true });
      dialog.close();
    });
  document.querySelector('#files-form')?.reset();
  document.querySelector('#files-types input')?.click();
  document.querySelector('#notices .link .dismiss')?.click();
  if (document.querySelector('#pause').textContent === 'Pause') document.querySelector('#pause').click();
  document.activeElement.blur();
  location.hash = fragment;
  return true;
}

/** Hides the text and the controls and waits for the next frame, or shows them again. */
export function setOverlaysHidden(hidden: boolean) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('header, footer, aside { opacity: 0 } * { outline: none !important }');
  document.adoptedStyleSheets = hidden ? [sheet] : [];
  return hidden && new Promise(requestAnimationFrame);
}

/** The stage's box and framing, once the next frames have laid the page out. */
export async function measureStage(stage: HTMLElement) {
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  return { ...stage.getBoundingClientRect().toJSON(), framing: JSON.parse(stage.dataset.framing) };
}
