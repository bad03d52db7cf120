/** Whether an entry is the move that a text asks for, as far as that can be told without the rules. */

/** The word of the move that leads to each play. @type {Map<string, string>} */
export const VERBS = new Map([
  ["drew", "draw"],
  ["took", "take"],
  ["melded", "meld"],
  ["laid_off", "layoff"],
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
 * declaration that names none, and the meld of a lay-off without `on`.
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
      return names(rest, " ", data.melds);
    case "laid_off":
      return names(
        rest.replace(/ on (\d+)$/, (named, on) => (on === `${data.on}` ? "" : named)),
        " ",
        [data.cards],
      );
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
  const sorted = (/** @type {Groups} */ each) => JSON.stringify(each.map((cards) => [...cards].sort()));
  const named = text.slice(before.length).split(", ");
  return text.startsWith(before) && sorted(named.map((group) => group.split(" "))) === sorted(groups);
}
