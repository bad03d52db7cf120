/** A labelled checkbox. */

import { h } from "../kit/dom.js";

/** @param {string} label @param {HTMLInputElement} box @param {string} [hint] */
export function tick(label, box, hint) {
  return h("label", { class: "tick" }, box, h("span", {}, label, hint && [" ", h("small", {}, hint)]));
}
