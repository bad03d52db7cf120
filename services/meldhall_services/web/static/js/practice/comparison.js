/** How a hand that was tried again compares with what happened. */

import { namer, outcomeWords } from "../table/narration.js";
import { h } from "../ui/dom.js";
import { counted, signed } from "../ui/words.js";

/** @typedef {Pick<HandSummary, "outcome" | "winner" | "points">} Result */

/**
 * The seat's points, less the mean of its rivals'. Against the house, the other seats are no rivals.
 * @param {View} view @param {Result} result
 */
function lead({ seat, traits }, { points }) {
  const own = points?.[seat ?? 0] ?? 0;
  const rivals = traits.betting ? [] : (points ?? []).filter((_, other) => other !== seat);
  const mean = rivals.reduce((sum, each) => sum + each, 0) / (rivals.length || 1);
  return (own - mean) * (traits.lowest_wins ? -1 : 1);
}

/** @param {View} view @param {Result} now @param {Result} then */
export function verdict(view, now, then) {
  const gain = Math.round(lead(view, now) - lead(view, then));
  if (!gain) return "As good as in the game";
  return `${counted(Math.abs(gain), view.traits.betting ? "chip" : "point")} ${gain > 0 ? "better" : "worse"} than in the game`;
}

/** @param {View} view @param {Result} now @param {Result} then */
export function comparison(view, now, then) {
  const name = namer(view);
  /** @param {Result} result @param {(seat: number) => string} name */
  const how = ({ outcome, winner }, name) => outcomeWords(outcome ?? "void", winner == null ? "" : name(winner));
  /** @param {Child} head @param {(result: Result) => Child} cell */
  const row = (head, cell) =>
    h("tr", {}, h("th", { scope: "row" }, head), h("td", {}, cell(now)), h("td", {}, cell(then)));
  const heads = ["This time", "In the game"].map((head) => h("th", { scope: "col" }, head));
  return h(
    "table",
    { class: "comparison" },
    h("thead", {}, h("tr", {}, h("td", {}), heads)),
    h(
      "tbody",
      {},
      row("Result", (result) => how(result, result === now ? name : (seat) => view.seats[seat].name)),
      view.seats.map((player, seat) =>
        row(seat === view.seat ? `You, as ${player.name}` : player.name, ({ points }) => signed(points?.[seat] ?? 0)),
      ),
    ),
  );
}
