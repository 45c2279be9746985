// Importing this module defines <halftwist-scene>. Where there is no DOM, as in rendering on a server, it does nothing.
import { HalftwistScene } from './halftwist-scene.ts';

declare global {
  interface HTMLElementTagNameMap {
    'halftwist-scene': HalftwistScene;
  }
}

export type { HalftwistScene };

if (globalThis.customElements && !customElements.get('halftwist-scene'))
  customElements.define('halftwist-scene', HalftwistScene);
