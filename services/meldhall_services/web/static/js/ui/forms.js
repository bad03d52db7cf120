/** Labelled fields, and a game's options as a form. */

import { h } from "./dom.js";
import { labelled, optionWords } from "./words.js";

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

/** `changed` gives only what the user changed, since one option's default may hang on another. @param {Game} game */
export function optionFields(game) {
  /** @type {Record<string, OptionValue>} */
  const changed = {};
  const controls = game.options.map((option) => {
    const control = controlFor(option);
    control.addEventListener("input", () => {
      changed[option.name] = typeof option.default === "string" ? control.value : parse(option, control.value);
      showDefaults();
    });
    return control;
  });

  function showDefaults() {
    game.options.forEach(({ name, unless, default: usual }, index) => {
      if (!unless || name in changed) return;
      controls[index].value = String(changed[unless.option] === unless.value ? unless.default : usual);
    });
  }

  /** Twice over, since one option may move another's default. @param {Record<string, OptionValue>} values */
  function fill(values) {
    for (const [index, { name }] of [...game.options.entries(), ...game.options.entries()]) {
      if (!(name in values) || controls[index].value === String(values[name])) continue;
      controls[index].value = String(values[name]);
      controls[index].dispatchEvent(new Event("input"));
    }
  }

  const fields = game.options.map((option, index) => field(labelled(option.name), controls[index], option.explanation));
  return { element: h("div", { class: "columns" }, fields), changed: () => ({ ...changed }), fill };
}

/** @param {GameOption} option @param {string} text */
function parse(option, text) {
  return option.kind === "switch" ? text === "true" : Number(text);
}

/** @param {GameOption} option */
function controlFor({ kind, choices, minimum, maximum, default: usual }) {
  if (kind === "number") {
    return h("input", {
      type: "number",
      inputmode: "numeric",
      required: true,
      min: minimum,
      max: maximum,
      value: usual,
    });
  }
  const offered = kind === "switch" ? [false, true] : choices;
  return select(
    offered.map((value) => [value, optionWords(value)]),
    usual,
  );
}
