/** Whether an entry is the move that a text asks for, as far as that can be told without the rules. */

import { JOKER, named, namedLayOff, unnamed } from "./jokers.js";

/** The plays after which a turn goes on. */
export const WITHIN_A_TURN = ["drew", "took", "melded", "laid_off", "swapped"];

/** The word of the move that leads to each play. @type {Map<string, string>} */
export const VERBS = new Map([
  ["drew", "draw"],
  ["took", "take"],
  ["melded", "meld"],
  ["laid_off", "layoff"],
  ["swapped", "swap"],
  ["discarded", "discard"],
  ["passed", "pass"],
  ["knocked", "knock"],
  ["declared", "declare"],
  ["dropped", "drop"],
  ["bet", "bet"],
  ["raised", "raise"],
  ["folded", "fold"],
  ["resigned", "resign"],
]);

/**
 * Only the referee's own spelling of a move counts. What a text leaves open, the rules decide: the groups of a knock or
 * declaration that names none, the meld of a lay-off or a swap without `on`, and what a plain `X` stands for.
 * @param {string} move @param {Pick<Entry, "type" | "data">} entry a play, whose data has the right shape
 */
export function asksFor(move, { type, data }) {
  const deep = (type === "melded" || type === "laid_off") && data.took?.length ? `take ${data.took.length} ` : "";
  const opening = `${deep}${VERBS.get(type)}`;
  if (!move.startsWith(opening)) return false;
  const rest = move.slice(opening.length);
  switch (type) {
    case "discarded":
      return rest === ` ${data.card}`;
    case "bet":
      return rest === ` ${data.ante}${data.bonus ? ` bonus ${data.bonus}` : ""}`;
    case "melded":
      return names(rest, " ", data.melds.map(named));
    case "laid_off":
      return names(rest.replace(new RegExp(` on ${data.on}$`), ""), " ", [namedLayOff(data)]);
    case "swapped":
      return rest === ` ${data.card}` || rest === ` ${data.card} on ${data.on}`;
    case "knocked": {
      const discard = data.card === null ? "" : ` ${data.card}`;
      return rest === discard || names(rest, `${discard} with `, data.melds);
    }
    case "declared": {
      const groups = data.groups.map((/** @type {Card[]} */ group) => group.join(" ")).join(", ");
      return rest === ` ${data.card}` || (groups !== "" && rest === ` ${data.card} with ${groups}`);
    }
    default:
      return rest === "";
  }
}

/** The referee keeps the order of the groups, and sorts the cards of each. @param {string} text @param {string} before @param {Groups} groups */
function names(text, before, groups) {
  const asked = text.slice(before.length).split(", ");
  const agree = asked.length === groups.length && asked.every((group, at) => mayLieAs(group.split(" "), groups[at]));
  return text.startsWith(before) && agree;
}

/** A joker keeps the name that it was given, unless it lies in a set, where it has none. @param {Card[]} asked @param {Card[]} laid */
function mayLieAs(asked, laid) {
  const held = (/** @type {Card[]} */ cards) => JSON.stringify(cards.map(unnamed).sort());
  const names = asked.filter((card) => card !== JOKER && !laid.includes(card));
  const ranks = new Set([...laid, ...names].filter((card) => card !== JOKER).map((card) => card.at(-2)));
  return held(asked) === held(laid) && (!names.length || (laid.includes(JOKER) && ranks.size === 1));
}
