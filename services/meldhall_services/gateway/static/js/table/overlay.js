/** A table for a stream: seats along the bottom, the cards in a corner, and the middle left clear for a camera. */

import { h, patch } from "../kit/dom.js";
import { follow } from "../kit/feed.js";
import { gameTitle } from "../kit/site.js";
import { feedPath } from "./broadcast.js";
import { written } from "./cards.js";
import { startClocks } from "./clocks.js";
import { middle } from "./middle.js";
import { withMotion } from "./motion.js";
import { abreast, seatBox } from "./seats.js";
import { endingDetail, scoreSheet, standings } from "./sheet.js";
import { progressWords, waitingWords } from "./status.js";
import { retold } from "./story.js";

/**
 * Returns a function that takes the overlay down. `onEnd` is called once there is nothing more to show.
 * @param {HTMLElement} root @param {string} table @param {number | null} delay @param {() => void} [onEnd]
 */
export function mountOverlay(root, table, delay, onEnd) {
  /** @type {import("./story.js").StoryLine[]} */
  let story = [];
  const feed = follow(feedPath(table, delay), {
    /** @param {Frame} frame */
    onFrame({ entries, view }) {
      startClocks(view);
      story = retold(story, entries, view);
      withMotion(root, entries, () => patch(root, scene(view, story.at(-1)?.phrase ?? [])));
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

/** @param {View} view @param {import("./cards.js").Phrase} latest */
function scene(view, latest) {
  const scored = view.score?.hand === view.hand_number;
  const sheet = (scored || view.places) && scoreSheet(view);
  const tooLong = view.places || view.seats.length > 2 || view.board?.house;
  const brief = tooLong && [endingDetail(view), standings(view, view.places ? undefined : view.score?.points)];
  const waiting = view.broadcast?.waiting || view.status === "seating" || view.paused_at !== null;
  return h(
    "div",
    { class: ["scene", sheet && "scored"] },
    h(
      "header",
      { class: "plate" },
      h("h1", {}, gameTitle(view.rules)),
      h("p", {}, progressWords(view)),
      h("p", { class: "ticker" }, waiting ? waitingWords(view) : written(latest)),
    ),
    view.board &&
      (!sheet || view.board.house) &&
      h("div", { class: "plate cloth" }, middle(view, view.exposed?.house ?? null)),
    sheet && h("section", { class: "plate result stack" }, h("h2", {}, sheet.title), brief || sheet.body),
    h(
      "ul",
      { class: ["seats plain", view.seats.length > 2 && "many"], style: { "--across": abreast(view.seats.length) } },
      view.seats.map((_, seat) => seatBox(view, seat, view.exposed?.hands[seat] ?? null)),
    ),
  );
}
