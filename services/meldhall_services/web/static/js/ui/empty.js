/** What stands in the place of a list that has nothing in it yet. */

import { h } from "./dom.js";

/** @param {string} title @param {Child} words what will appear here @param {Child[]} steps buttons for what to do next */
export function emptyState(title, words, ...steps) {
  return h(
    "div",
    { class: "empty-state", key: "empty" },
    h("p", {}, h("b", {}, title)),
    h("p", { class: "muted" }, words),
    steps.some(Boolean) && h("div", { class: "row" }, steps),
  );
}

/** @param {string} label @param {string} href */
export function nextStep(label, href) {
  return h("a", { class: "button", href }, label);
}
