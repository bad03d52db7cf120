/** A knockout's bracket. */

import { h } from "../../ui/dom.js";
import { figure } from "../../ui/words.js";
import { nothing } from "../layout.js";
import { awaiting, read, view } from "../tournament.js";
import { stageName } from "../wording.js";
import { tableAddress } from "./player-card.js";

const MOST_LINES = 64;
const MOST_FOOTNOTES = 4;

/** @type {Pane} */
export const bracket = {
  label: "Bracket",
  draw() {
    /** @type {BracketColumn[] | undefined} */
    const columns = read("/bracket");
    if (!columns) return awaiting("/bracket");
    const { cut } = view.plan;
    if (!columns.length && view.cut_short) return nothing("The tournament ended before the knockout.");
    if (!columns.length)
      return nothing(cut ? `The top ${cut} go on to a knockout.` : "The draw has not been made yet.");
    const region = { class: "scroller", tabindex: 0, role: "group", "aria-label": "The bracket’s rounds" };
    return [
      columns[0].lines.length > MOST_LINES &&
        h("p", { class: "muted" }, `From the last ${MOST_LINES} on. The rounds before are under Pairings.`),
      h("div", region, tree(columns, MOST_LINES)),
      h("p", { class: "muted small" }, view.level_rule),
    ];
  },
};

/**
 * @param {BracketColumn[]} columns @param {number} mostLines wider columns are left out
 * @param {number} [roomy] wider columns have no room for remarks, which are starred and put at the foot
 */
export function tree(columns, mostLines, roomy = mostLines) {
  const footnotes = columns
    .filter(({ lines }) => lines.length > roomy && lines.length <= mostLines)
    .flatMap(({ onward }) => onward.flatMap((told) => (told && !told.plain ? [remark(`* ${told.text}`)] : [])));
  const more = footnotes.length - MOST_FOOTNOTES;
  const drawn = columns.map((column, at) => {
    const { lines, round, onward } = column;
    if (lines.length > mostLines) return null;
    return h(
      "section",
      {},
      h("h3", {}, round ? stageName(lines.length) : "Winner", column.dropped && " · not played"),
      h(
        "ol",
        { class: "plain" },
        round ? onward.map((_, n) => match(column, n, at === 0, lines.length > roomy)) : champion(column),
      ),
    );
  });
  return h(
    "div",
    { class: ["bracket", columns.length <= 3 && "small-draw"] },
    drawn,
    footnotes.length > 0 &&
      h("footer", {}, footnotes.slice(0, MOST_FOOTNOTES), more > 0 && remark(`The public page has ${more} more`)),
  );
}

/** @param {BracketColumn} column */
function champion({ lines: [line], note }) {
  const name = line ? h("p", {}, line.name) : !note && h("p", {}, "To be decided");
  return h("li", {}, h("div", { class: ["tie", line && "champion"] }, name, note && remark(note)));
}

/** @param {string} text */
const remark = (text) => h("p", { class: "remark" }, `${text}.`);

/** @param {BracketColumn} column @param {number} n its place there @param {boolean} first @param {boolean} tight */
function match({ lines, round, onward }, n, first, tight) {
  const [pair, told] = [lines.slice(2 * n, 2 * n + 2), onward[n]];
  const empty = first || (round ?? 0) <= view.round ? "Bye" : "–";
  const drawn = [
    pair.map((line) =>
      h(
        "p",
        { class: !line ? "muted" : line.player === told?.winner && "won" },
        h("small", {}, line?.seed),
        h(
          "span",
          { class: "clip" },
          tight && told?.plain === false && line?.player === told.winner && "* ",
          line?.name ?? empty,
        ),
        line?.mark ? h("small", {}, line.mark) : line && line.total !== null && h("span", {}, figure(line.total)),
      ),
    ),
    told && !told.plain && !tight && remark(told.text),
  ];
  const href = tableAddress(pair[0]?.table ?? null, pair[0]?.total !== null);
  return h("li", {}, href ? h("a", { class: "tie", href }, drawn) : h("div", { class: "tie" }, drawn));
}
