/** Every seat's total after each hand, as a line chart. */

import { initialOf } from "../table/seats.js";
import { svg } from "../ui/dom.js";
import { roundMarks } from "../ui/scale.js";
import { figure } from "../ui/words.js";

const BOX = { width: 280, height: 170, left: 36, right: 262, top: 12, bottom: 148 };
const MOST_LABELS = 10;

/** @param {HandSummary[]} hands @param {View} view @param {(seq: number) => void} jump */
export function chart(hands, view, jump) {
  const scored = hands.flatMap(({ totals }) => (totals ? [totals] : []));
  if (!scored.length) return null;
  const rounds = [scored[0].map((total, seat) => total - (hands[0].points?.[seat] ?? 0)), ...scored];
  const marks = roundMarks(Math.min(...rounds.flat()), Math.max(...rounds.flat()));
  const [low, high] = [marks[0], marks[marks.length - 1]];
  const step = (BOX.right - BOX.left) / scored.length;
  const x = (/** @type {number} */ hand) => BOX.left + step * hand;
  const y = (/** @type {number} */ total) => BOX.bottom - ((total - low) / (high - low)) * (BOX.bottom - BOX.top);

  const grid = marks.map((mark) => [
    svg("line", { x1: BOX.left, x2: BOX.right, y1: y(mark), y2: y(mark) }),
    svg("text", { x: BOX.left - 5, y: y(mark) + 3, "text-anchor": "end" }, figure(mark)),
  ]);
  const bands = scored.map((_, index) => [
    svg("rect", {
      class: view.hand_number === index + 1 && "current",
      ...{ x: x(index), y: BOX.top, width: step, height: BOX.bottom - BOX.top },
      onclick: () => jump(hands[index].first_seq),
    }),
    index % Math.ceil(scored.length / MOST_LABELS) === 0 &&
      svg("text", { x: x(index + 0.5), y: BOX.height - 7, "text-anchor": "middle" }, index + 1),
  ]);
  const last = rounds[scored.length];
  const lines = view.seats.map((_, seat) =>
    svg(
      "g",
      { class: `hue-${seat}` },
      svg("polyline", { points: rounds.map((totals, hand) => `${x(hand)},${y(totals[seat])}`).join(" ") }),
      svg("circle", { cx: BOX.right, cy: y(last[seat]), r: 8 }),
      svg("text", { x: BOX.right, y: y(last[seat]) + 3.5, "text-anchor": "middle" }, initialOf(view.seats, seat)),
    ),
  );
  const said = `Totals by hand. They end: ${view.seats.map(({ name }, seat) => `${name} ${last[seat]}`).join(", ")}`;
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": said },
    bands,
    grid,
    lines,
  );
}
