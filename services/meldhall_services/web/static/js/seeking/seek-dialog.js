/** The dialog in which a player waits for a seek or a challenge. Closing it ends the wait. */

import { openDialog } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { clockTime, listed } from "../ui/words.js";
import { Seek } from "./seek.js";

const TICK_MS = 500;

/**
 * @typedef {object} Waiting
 * @property {string} title
 * @property {string} terms in words
 * @property {string} waitingFor what is said while it waits
 * @property {string} stop the label of the button that ends it
 * @property {(seek: Seek) => Child} [offers] what else the player might do meanwhile
 * @property {Record<string, string>} [endings] words of its own for some of them, by code
 * @property {(ending: NonNullable<Seek["ending"]>) => void} [onEnding]
 */

/** @param {import("./seek.js").Wish} wish @param {Waiting} waiting */
export function showSeek(wish, { title, terms, waitingFor, stop, offers, endings = {}, onEnding }) {
  const body = h("div", { class: "stack" });
  const leave = h("button", { class: "button", autofocus: true, onclick: () => dialog.close() }, stop);
  const dialog = openDialog({ title, body, actions: leave, stays: true });
  const seek = new Seek(wish, () => {
    draw();
    if (seek.ending) onEnding?.(seek.ending);
  });
  const ticking = setInterval(draw, TICK_MS);
  dialog.addEventListener("close", () => {
    clearInterval(ticking);
    seek.stop();
  });

  function draw() {
    const { status, ending } = seek;
    if (status === "ended" && !ending) return dialog.close();
    const words = ending
      ? (endings[ending.code] ?? ending.words)
      : status === "matched"
        ? seatingWords(seek)
        : waitingFor;
    const waited = Math.floor((Date.now() - seek.since) / 1000);
    leave.disabled = status === "matched";
    patch(leave, ending ? "Close" : stop);
    patch(
      body,
      h(
        "div",
        { class: ["seek", status] },
        h("b", { role: "status" }, words),
        !ending && h("span", { class: "waited", role: "timer" }, clockTime(waited * 1000)),
        h("small", { class: "muted" }, terms),
      ),
      status === "waiting" && [
        !seek.connected && h("p", { class: "notice warn", role: "status" }, "Connection lost. Reconnecting…"),
        seek.calledOff &&
          h(
            "p",
            { class: "notice warn", role: "status" },
            "Somebody did not come, so that table was called off and does not count. Your search goes on.",
          ),
        offers?.(seek),
      ],
    );
  }

  draw();
  return dialog;
}

/** What a seek that is matched is waiting for. @param {Seek} seek */
export function seatingWords({ table }) {
  const absent = table?.seats.filter(({ sat }) => !sat).map(({ name }) => name) ?? [];
  return absent.length ? `Waiting for ${listed(absent)} to sit down…` : "Taking your seat…";
}
