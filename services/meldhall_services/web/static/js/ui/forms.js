/** Labelled fields. */

import { h } from "./dom.js";

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

/** @param {string} label @param {HTMLInputElement} box @param {string} [hint] */
export function checkField(label, box, hint) {
  return h("label", { class: "tick" }, box, h("span", {}, label, hint && [" ", h("small", {}, hint)]));
}

/** @param {[value: OptionValue, label: string][]} choices @param {OptionValue} chosen */
export function select(choices, chosen, props = {}) {
  const options = choices.map(([value, label]) =>
    h("option", { value: String(value), selected: value === chosen }, label),
  );
  return h("select", props, options);
}
