/** A table for a stream: seats along the bottom, the cards in a corner, and the middle left clear for a camera. */

import { follow } from "../server/feed.js";
import { gameTitle } from "../server/site.js";
import { h, patch } from "../ui/dom.js";
import { feedPath, firstHandWords } from "./broadcast.js";
import { written } from "./cards.js";
import { startClocks } from "./clocks.js";
import { middle } from "./middle.js";
import { withMotion } from "./motion.js";
import { narrated, stillFit } from "./narration.js";
import { briefSheet, scoreSheet } from "./score-sheet.js";
import { abreast, seatBox } from "./seats.js";
import { progressWords, waitingWords } from "./status.js";

const LEAST_SCALE = 40; // percent
/** The sizes of the stock, pile and melds, to be tried in turn. @type {[wide: boolean, scale: number][]} */
const CLOTHS = [
  [false, 1],
  [true, 1],
  [true, 0.85],
  [true, 0.7],
  [true, 0.55],
];

/**
 * Returns a function that takes the overlay down. `onEnd` is called once there is nothing more to show.
 * @param {HTMLElement} root @param {string} table @param {number | null} delay @param {() => void} [onEnd]
 */
export function mountOverlay(root, table, delay, onEnd) {
  /** @type {import("./narration.js").NarrationLine[]} */
  let narration = [];
  /** @type {View | null} */
  let before = null;
  let cloth = 0;
  const feed = follow(feedPath(table, delay), {
    /** @param {Frame} frame */
    onFrame({ entries, view }) {
      startClocks(view);
      narration = narrated(stillFit(narration, before, view), entries, view);
      // Within a hand it does not grow again, or it would swell and shrink with the lines of commentary.
      if (view.hand_number !== before?.hand_number) cloth = 0;
      before = view;
      withMotion(root, entries, () => {
        patch(root, scene(view, narration.at(-1)?.phrase ?? []));
        cloth = fitCloth(root, cloth);
      });
      fitResult(root);
      if (view.status === "ended") onEnd?.();
    },
    onProblem({ message }) {
      patch(root, h("p", { class: "plate" }, message));
      onEnd?.();
    },
  });
  return () => {
    feed.stop();
    root.replaceChildren();
  };
}

/**
 * Widens the melds' plate, and then draws its cards smaller, until it clears the seats. Returns the size that it has.
 * @param {HTMLElement} root @param {number} first the index of the largest of `CLOTHS` to try
 */
function fitCloth(root, first) {
  const [plate, seats] = [root.querySelector(".cloth"), root.querySelector(".seats")];
  if (!(plate instanceof HTMLElement && seats instanceof HTMLElement)) return first;
  for (let size = first; ; size++) {
    const [wide, scale] = CLOTHS[size];
    plate.classList.toggle("wide", wide);
    plate.style.setProperty("--squeeze", `${scale}`);
    if (size === CLOTHS.length - 1 || plate.offsetTop + plate.offsetHeight < seats.offsetTop) return size;
  }
}

/** Nobody can scroll a stream, so a long sheet is widened, and then drawn smaller until it fits. @param {HTMLElement} root */
function fitResult(root) {
  const plate = root.querySelector(".result");
  if (!(plate instanceof HTMLElement)) return;
  const overflows = () => plate.scrollHeight > plate.clientHeight;
  plate.classList.toggle("wide", overflows() && Boolean(plate.querySelector(".sheet")));
  for (let scale = 95; scale >= LEAST_SCALE && overflows(); scale -= 5) plate.style.setProperty("--scale", `${scale}%`);
}

/** How many cards wide the longest hand lies. There are only three answers, so that a draw changes nothing. @param {View} view */
function span({ board }) {
  const longest = Math.max(0, ...(board?.spots ?? []).map(({ holds }) => holds));
  return longest > 11 ? 8.5 : longest > 8 ? 7.2 : 5;
}

/** @param {View} view @param {import("./cards.js").Phrase} latest */
function scene(view, latest) {
  const scored = view.score?.hand === view.hand_number;
  const sheet = (scored || view.places) && scoreSheet(view);
  const brief = (view.seats.length > 2 || (view.board && view.traits.betting)) && briefSheet(view);
  const waiting = view.broadcast?.waiting || (!view.hand_number && !view.places) || view.paused_at !== null;
  return h(
    "div",
    { class: ["scene", sheet && "scored"] },
    h(
      "header",
      { class: "plate" },
      h("h1", {}, gameTitle(view.rules)),
      h("p", {}, progressWords(view)),
      h("p", { class: "ticker" }, waiting ? [waitingWords(view), firstHandWords(view)] : written(latest)),
    ),
    view.board &&
      (!sheet || view.traits.betting) &&
      h("div", { class: "plate cloth" }, middle(view, view.exposed?.house ?? null)),
    sheet &&
      h(
        "section",
        { class: "plate result" },
        h("div", { class: "stack" }, h("h2", {}, sheet.title), brief || sheet.body),
      ),
    h(
      "ul",
      {
        class: ["seats plain", view.seats.length > 2 && "many"],
        style: { "--across": abreast(view.seats.length), "--span": span(view) },
      },
      view.seats.map((_, seat) => seatBox(view, seat, view.exposed?.hands[seat] ?? null)),
    ),
  );
}
