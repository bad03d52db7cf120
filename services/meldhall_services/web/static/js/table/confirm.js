/** The moves that need a question first. Each resolves to the move, or to null if the player thinks again. */

import { named } from "../fair/jokers.js";
import { ask, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { counted, labelled } from "../ui/words.js";
import { cardsIn, groupsPhrase, notated, run, spoken, written } from "./cards.js";
import { declarationFault, meldKind, meldRules } from "./melds.js";

/** A move to choose, with its words, the cards to show, and its meld's number. @typedef {{move: string, words: import("./cards.js").Phrase, shown: Groups, on?: number}} Way */

/** @param {View} view @param {number} cost */
export async function confirmDrop({ traits, totals, seat }, cost) {
  const total = totals[seat ?? 0] + cost;
  const fatal = total >= (traits.out_at ?? Infinity);
  const after = fatal ? `That brings you to ${total}, which puts you out of the match.` : "You stay in the match.";
  const body = h("p", {}, `Dropping now costs you ${cost} points. ${after}`);
  return (await ask({ title: "Drop out of this hand?", body, yes: "Drop", no: "Keep playing", danger: true }))
    ? "drop"
    : null;
}

export function confirmResignation() {
  const body = h("p", {}, "You leave the whole match and are placed last. This cannot be undone.");
  return ask({ title: "Resign?", body, yes: "Resign", no: "Keep playing", danger: true });
}

/**
 * The player's own groups are declared if they are valid. If only another grouping is, the referee is left to find it.
 * @param {View} view @param {Card} card @param {Groups} groups @param {DeclarationRules} declaring
 */
export async function confirmDeclaration(view, card, groups, declaring) {
  const rules = meldRules(view);
  const fault = declarationFault(groups, rules, declaring);
  const wrong = Boolean(fault) && !view.legal.includes(`declare ${card}`);
  const shown = groups.map((cards) =>
    h("figure", {}, run(cards, rules.wild), h("figcaption", {}, labelled(meldKind(cards, rules) ?? "no meld"))),
  );
  const verdict = wrong
    ? `${fault} Declaring now costs ${declaring.wrong_cost} points and puts you out of the hand.`
    : fault
      ? "These groups are not valid, but your cards can be. The referee will group them for you."
      : "These groups are a valid declaration.";
  const body = [
    h("div", { class: "runs shown" }, shown),
    h("p", {}, written(["You throw away ", [card], "."])),
    h("p", { class: ["notice", wrong ? "bad" : "good"] }, verdict),
  ];
  const title = wrong ? "This declaration would be wrong" : "Declare?";
  if (!(await ask({ title, body, yes: wrong ? "Declare anyway" : "Declare", no: "Keep playing", danger: wrong })))
    return null;
  return fault && !wrong ? `declare ${card}` : `declare ${card} with ${notated(groups)}`;
}

/** @param {View} view @param {number | null} depth null for every depth that is open */
export function pickDeepTake(view, depth) {
  const { pile = [], melds = [] } = view.board ?? {};
  const moves = view.legal.filter((move) => move.startsWith(depth ? `take ${depth} ` : "take "));
  const ways = moves.map((move) => {
    const [, deep, verb] = move.split(" ");
    const cards = cardsIn(move);
    const onto = verb === "meld" ? [] : [" on ", named(melds[Number(move.split(" ").at(-1)) - 1])];
    const words = [
      `Take ${counted(Number(deep), "card")} and ${verb === "meld" ? "meld" : "lay off"} `,
      cards,
      ...onto,
    ];
    return { move, words, shown: [pile.slice(-Number(deep))] };
  });
  return pick("Take from the pile", "The deepest card must be played at once. The rest join your hand.", ways);
}

/** With `stays`, the second half of a double tap picks nothing. @param {string} title @param {string} note @param {Way[]} ways @returns {Promise<string | null>} */
export function pick(title, note, ways, stays = false) {
  const buttons = ways.map(({ move, words, shown }, index) =>
    h(
      "button",
      {
        class: "way shown",
        autofocus: !index,
        "aria-label": `${spoken(words)}: ${spoken(groupsPhrase(shown))}`,
        onclick: () => dialog.close(move),
      },
      h("span", {}, written(words)),
      h(
        "span",
        { class: "runs" },
        shown.map((cards) => run(cards)),
      ),
    ),
  );
  const dialog = openDialog({ title, body: [h("p", { class: "muted small" }, note), buttons], stays });
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue || null)));
}
