/** A strip at the top of the page, which stays within reach while a dialog is open. */

import { patch } from "./dom.js";

export class Banner {
  #dialogs = new MutationObserver(() => this.#mount());

  /** @param {HTMLElement} element @param {string} mark the class by which the page makes room for it */
  constructor(element, mark) {
    this.element = element;
    this.mark = mark;
  }

  /** With no contents it is put away. @param {Child} contents */
  show(contents) {
    document.documentElement.classList.toggle(this.mark, Boolean(contents));
    if (!contents) {
      this.#dialogs.disconnect();
      return this.element.remove();
    }
    patch(this.element, contents);
    this.#mount();
    this.#dialogs.observe(document.body, { childList: true, subtree: true, attributeFilter: ["open"] });
  }

  /** All that is outside an open dialog is out of reach, so the banner goes inside. */
  #mount() {
    const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
    if (this.element.parentNode === (dialog ?? document.body)) return;
    if (dialog) dialog.append(this.element);
    else document.body.prepend(this.element);
  }
}
