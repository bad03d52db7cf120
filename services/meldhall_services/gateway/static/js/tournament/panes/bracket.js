/** A knockout's bracket. */

import { h } from "../../kit/dom.js";
import { figure } from "../../kit/words.js";
import { nothing } from "../frame.js";
import { awaiting, read, view } from "../tournament.js";
import { stageName } from "../wording.js";
import { tableAddress } from "./card.js";

const MOST_LINES = 64;

/** @type {Pane} */
export const bracket = {
  label: "Bracket",
  draw() {
    /** @type {BracketColumn[] | undefined} */
    const columns = read("/bracket");
    if (!columns) return awaiting("/bracket");
    const { cut } = view.plan;
    if (!columns.length)
      return nothing(cut ? `The top ${cut} go on to a knockout.` : "The draw has not been made yet.");
    const region = { class: "scroller", tabindex: 0, role: "group", "aria-label": "The bracket’s rounds" };
    return [
      columns[0].lines.length > MOST_LINES &&
        h("p", { class: "muted" }, `From the last ${MOST_LINES} on. The rounds before are under Pairings.`),
      h("div", region, tree(columns, MOST_LINES)),
    ];
  },
};

/** @param {BracketColumn[]} columns @param {number} mostLines wider columns are left out */
export function tree(columns, mostLines) {
  const drawn = columns.map(({ round, lines }, at) => {
    if (lines.length > mostLines) return null;
    const onward = columns[at + 1]?.lines;
    const matches = onward?.map((winner, n) => match(lines.slice(2 * n, 2 * n + 2), winner?.player, round, at === 0));
    const champion = h("li", {}, h("div", { class: "tie champion" }, h("p", {}, lines[0]?.name ?? "?")));
    return h(
      "section",
      {},
      h("h3", {}, onward ? stageName(lines.length) : "Winner"),
      h("ol", { class: "plain" }, matches ?? champion),
    );
  });
  return h("div", { class: ["bracket", columns.length <= 3 && "small-draw"] }, drawn);
}

/** @param {BracketColumn["lines"]} pair @param {number | undefined} winner @param {number | null} round @param {boolean} first */
function match(pair, winner, round, first) {
  const empty = first || (round ?? 0) <= view.round ? "Bye" : "–";
  const lines = pair.map((line) =>
    h(
      "p",
      { class: !line ? "muted" : line.player === winner && "won" },
      h("small", {}, line?.seed),
      h("span", { class: "clip" }, line?.name ?? empty),
      line && line.total !== null && h("span", {}, figure(line.total)),
    ),
  );
  const href = tableAddress(pair[0]?.table ?? null, pair[0]?.total !== null);
  return h("li", {}, href ? h("a", { class: "tie", href }, lines) : h("div", { class: "tie" }, lines));
}
