/** The first seat's chance of winning the match as it went, with a dot for each mistake. */

import { h, svg } from "../../ui/dom.js";

const HEIGHT = 100;

/** @param {import("./findings.js").Findings} findings @param {GradedMove[]} marked @param {View} view @param {(seq: number) => void} jump */
export function curve({ hands }, marked, view, jump) {
  const chances = hands.flatMap((hand) => hand.chances);
  if (chances.length < 2) return null;
  const [first, last] = [hands[0].first_seq, hands[hands.length - 1].last_seq];
  const at = (/** @type {number} */ seq) => chances.findLast((each) => each.seq <= seq) ?? chances[0];
  const y = (/** @type {number} */ win) => HEIGHT * (1 - win);
  const upright = (/** @type {number} */ seq, /** @type {string} */ kind) =>
    svg("line", { class: kind, x1: seq, x2: seq, y1: 0, y2: HEIGHT });
  const points = chances.map(({ seq, win }) => `${seq},${y(win)}`).join(" ");
  const area = (/** @type {number} */ seat, /** @type {number} */ edge) =>
    svg("polygon", { class: `hue-${seat}`, points: `${first},${edge} ${points} ${chances.at(-1)?.seq},${edge}` });
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    jump(Math.round(first + ((event.clientX - box.left) / box.width) * (last - first)));
  };

  const now = at(view.seq);
  const isKnown = now.seq >= view.seq - 2 || view.seq < first; // a score and the match's end follow the last move
  const percent = Math.round(100 * now.win);
  const label = (/** @type {number} */ seat) =>
    h(
      "span",
      { class: `hue-${seat}` },
      h("span", {}, view.seats[seat].name),
      h("b", {}, isKnown ? `${seat ? 100 - percent : percent}%` : "?"),
    );
  return h(
    "div",
    { class: "win-curve" },
    h(
      "p",
      { title: "The chance of winning the match" },
      h("span", { class: "unseen" }, "Chance of winning: "),
      label(1),
      label(0),
    ),
    svg(
      "svg",
      {
        ...{ viewBox: `${first} 0 ${last - first} ${HEIGHT}`, preserveAspectRatio: "none", onclick },
        ...{ role: "img", "aria-label": "The chance of winning the match, as it went" },
      },
      area(1, 0),
      area(0, HEIGHT),
      hands.slice(1).map((hand) => upright(hand.first_seq, "deal")),
      svg("line", { class: "deal", x1: first, x2: last, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
      svg("polyline", { points }),
      marked.map(({ seq }) => svg("path", { class: "mistake", d: `M${seq - 1} ${y(at(seq - 1).win)}h0` })),
      upright(Math.min(Math.max(view.seq, first), last), "now"),
    ),
  );
}
