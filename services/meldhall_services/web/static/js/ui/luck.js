/** The check on luck, in a dialog. */

import { get } from "../server/api.js";
import { fillDialog, messageOf, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { counted, figure } from "./words.js";

const MOST_SHOWN = 50; // players
const TITLE = "Luck of the draws";

/** It asks until every table has been read, or the dialog is closed. @param {string} route @param {string} token */
export function openLuck(route, token) {
  const reading = (words = "Reading the games…") => h("p", { class: "muted", role: "status" }, words);
  const dialog = openDialog({ title: TITLE, body: reading(), wide: true, stays: true });
  /** @param {Child} body @param {Child} [actions] */
  const fill = (body, actions) => fillDialog(dialog, { title: TITLE, body, actions });

  async function ask() {
    fill(reading());
    try {
      while (dialog.open) {
        /** @type {Schemas["LuckReport"]} */
        const report = await get(route, { token });
        if (!report.pending) return fill(findings(report));
        fill(reading(`Reading the games: ${counted(report.pending, "table")} to go…`));
      }
    } catch (error) {
      const again = h("button", { class: "button", onclick: ask }, "Try again");
      fill(h("p", { class: "notice bad", role: "alert" }, `${messageOf(error)}.`), again);
    }
  }
  ask();
}

/** @param {Schemas["LuckReport"]} report */
function findings({ players, words, hands, tables }) {
  const drew = players.filter(({ draws, choices }) => draws || choices);
  const said = words.map((sentence) => h("p", {}, sentence));
  const verdict = h("div", { class: ["notice stack", players[0]?.unusual && "warn"], role: "status" }, said);
  if (!drew.length) return verdict;
  const luck = (/** @type {number} */ count, /** @type {number} */ rank) =>
    h(
      "td",
      { class: "number" },
      count > 0 && [`${Math.round(100 * rank)}%`, h("div", { class: "muted small" }, `over ${figure(count)}`)],
    );
  const rows = drew.slice(0, MOST_SHOWN).map(({ name, draws, rank, choices, choice_rank, unusual }) => {
    const player = h("td", {}, h("bdi", {}, name), " ", unusual && h("span", { class: "badge warn" }, "Unusual"));
    return h("tr", {}, player, luck(draws, rank), luck(choices, choice_rank));
  });
  const heading = (/** @type {string} */ text) => h("th", { class: "number" }, text);
  const head = h("tr", {}, h("th", {}, "Player"), heading("Draws"), heading("Choices"));
  return [
    verdict,
    h("div", { class: "scroller" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows))),
    h(
      "p",
      { class: "muted small" },
      drew.length > MOST_SHOWN && `These are the ${MOST_SHOWN} luckiest of ${figure(drew.length)}. `,
      `From ${counted(hands, "scored hand")} at ${counted(tables, "table")}. `,
      "Average luck is 50%, and over few cards it strays far from that. A choice is between the pile and the stock. ",
      "This cannot tell whether anybody saw an opponent’s cards or had help.",
    ),
  ];
}
