/** How a table's rules differ from the usual game, in a player's words. */

import { h } from "./dom.js";
import { figure, labelled, optionWords } from "./words.js";

/** @typedef {Record<string, OptionValue>} Options */

/** An option's default, which may hang on another option. @param {GameOption} option @param {Options} options */
export function usualValue({ unless, default: usual }, options) {
  return unless && options[unless.option] === unless.value ? unless.default : usual;
}

/** A sentence for each option that changes the game, by its name. @param {Game | undefined} game @param {Options} options */
export function differences(game, options) {
  const changed = (game?.options ?? []).filter((option) => {
    const value = options[option.name] ?? usualValue(option, options);
    return value !== option.default || value !== usualValue(option, options);
  });
  const effective = changed.filter(({ needs }) => !needs || changed.some(({ name }) => name === needs));
  const told = new Map(
    effective.map((option) => [option.name, sentence(option, options[option.name] ?? usualValue(option, options))]),
  );
  return new Map([...told].filter(([, words]) => words));
}

/** @param {GameOption} option @param {OptionValue} value */
function sentence({ name, told = {} }, value) {
  const words = told[`${value}`] ?? told["*"] ?? `${labelled(name)}: {}.`;
  return words.replace("{}", typeof value === "number" ? figure(value) : optionWords(value));
}

/** Nothing for the usual game. @param {Game | undefined} game @param {Options} options */
export function differenceList(game, options) {
  const items = [...differences(game, options).values()].map((words) => h("li", {}, words));
  return items.length > 0 && h("ul", { class: "differences small", "aria-label": "House rules" }, items);
}
