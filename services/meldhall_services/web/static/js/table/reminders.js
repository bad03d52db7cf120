/** What a player must not miss, even behind a dialog: that their clock is running, and that it has run out. */

import { h, patch } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { clock } from "./clocks.js";

/** How many turns in a row the viewer has let run out. @param {View} view */
export function timeOuts({ clock, seat }) {
  return seat === null ? 0 : (clock?.time_outs[seat] ?? 0);
}

/** It stands until the player has finished a turn in time. @param {View} view */
export function timeOutNotice(view) {
  const { clock, seat, seats, status } = view;
  if (!clock || seat === null || !timeOuts(view)) return null;
  const left = clock.most_time_outs - timeOuts(view);
  if (left > 0 && (status === "ended" || seats[seat].left)) return null;
  const words =
    left > 0
      ? `Your time ran out, so the referee moved for you. ${counted(left, "more time")} in a row, and you lose the match.`
      : `Your time ran out ${clock.most_time_outs} times in a row, so you are out of the match.`;
  return h("p", { class: "notice bad", role: "alert", key: `time-out-${left}` }, words);
}

/** @type {View | undefined} */
let latest;

/** Repeat both under the heading of every dialog, now open or opened later. @param {View} view */
export function remindInDialogs(view) {
  latest = view;
  for (const header of document.querySelectorAll("dialog[open] > header")) {
    const time = view.seat !== null && view.legal.length > 0 && clock(view, view.seat);
    patch(
      header.querySelector(".reminders") ?? header.appendChild(h("div", { class: "reminders" })),
      timeOutNotice(view),
      time && h("p", { class: "notice warn" }, "It is your turn, and your clock is running: ", time),
    );
  }
}

new MutationObserver(() => latest && remindInDialogs(latest)).observe(document.body, { childList: true });
