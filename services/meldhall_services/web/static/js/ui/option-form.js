/** A game's rules as a form: named sets of options first, then the options themselves. */

import { load, save } from "../browser/storage.js";
import { h, patch } from "./dom.js";
import { field, select } from "./forms.js";
import { differenceList, usualValue } from "./house-rules.js";
import { labelled, optionWords } from "./words.js";

/** @import {Options} from "./house-rules.js" */

const OWN = "own";

/**
 * It starts with the rules that were last remembered for the game.
 * `changed` gives only what differs from the usual game, since one option's default may hang on another.
 * @param {Game} game
 */
export function optionForm(game) {
  const key = `rules:${game.name}`;
  const sets = [{ name: "usual", title: "The usual game", options: {} }, ...(game.presets ?? [])];
  /** @type {Options} */
  let chosen = load(key) ?? {};
  const titles = sets.map(({ name, title }) => /** @type {[string, string]} */ ([name, title]));
  const preset = select([...titles, [OWN, "Your own"]], "usual", { onchange: choosePreset });
  const summary = h("div");
  const controls = game.options.map((option) => {
    const control = controlFor(option);
    control.addEventListener("input", () => {
      chosen[option.name] = typeof option.default === "string" ? control.value : parse(option, control.value);
      show(control);
    });
    return control;
  });
  const fields = game.options.map((option, index) => field(labelled(option.name), controls[index], option.explanation));
  const more = h("details", {}, h("summary", {}, "House rules"), h("div", { class: "columns" }, fields));
  more.addEventListener("invalid", () => more.setAttribute("open", ""), true);

  /** @param {GameOption} option */
  const current = (option) => chosen[option.name] ?? usualValue(option, chosen);
  /** @param {GameOption} option */
  const differs = (option) => current(option) !== usualValue(option, chosen);
  /** @param {GameOption} option */
  const applies = ({ needs }) => game.options.every((other) => other.name !== needs || differs(other));

  /** @returns {Options} */
  function changed() {
    const options = game.options.filter((option) => differs(option) && applies(option));
    return Object.fromEntries(options.map((option) => [option.name, current(option)]));
  }

  function choosePreset() {
    const set = sets.find(({ name }) => name === preset.value);
    if (set) fill(set.options);
    else more.open = true;
  }

  /** @param {Options} options */
  function fill(options) {
    chosen = { ...options };
    show();
  }

  /** @param {HTMLElement} [typing] a control to leave as it is */
  function show(typing) {
    game.options.forEach((option, index) => {
      if (controls[index] !== typing) controls[index].value = String(current(option));
      fields[index].hidden = !applies(option);
    });
    const text = (/** @type {Options} */ options) => JSON.stringify(Object.entries(options).sort());
    preset.value = sets.find(({ options }) => text(options) === text(changed()))?.name ?? OWN;
    patch(summary, differenceList(game, changed()));
  }

  show();
  return {
    element: h("div", { class: "stack" }, field("Rules", preset), summary, more),
    changed,
    fill,
    remember: () => save(key, changed()),
  };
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
