/** Showing the score sheet when a hand ends, and what may follow a match. */

import { takeSeat } from "../fair/seats.js";
import { post, uuid } from "../server/api.js";
import { site } from "../server/site.js";
import { fillDialog, openDialog, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { paceFor } from "./pace.js";
import { scoreSheet } from "./score-sheet.js";
import { wayBack } from "./top-bar.js";

const LAST_MOVE_MS = 700; // time to see how the hand ended

export class Results {
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  /** @type {View | undefined} */
  #view;
  #timer = 0;

  /** @param {Frame} frame @param {boolean} first whether the page has only just opened */
  hear({ entries, view }, first) {
    const types = entries.map((entry) => entry.type);
    this.#view = view;
    const between = view.score?.hand === view.hand_number || view.status === "ended";
    if (view.seat === null && !between && types.includes("dealt")) return this.#putAway(); // it would hide the play
    if (this.#dialog?.open) {
      fillDialog(this.#dialog, this.#contents(view));
    } else if (first ? between : types.includes("hand_scored") || types.includes("match_ended")) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.show(), first ? 0 : LAST_MOVE_MS);
    }
  }

  show() {
    if (this.#view && !this.#dialog?.open) this.#dialog = openDialog(this.#contents(this.#view));
  }

  #putAway() {
    clearTimeout(this.#timer);
    this.#dialog?.close();
  }

  /** @param {View} view */
  #contents(view) {
    const label = view.legal.length ? "Your turn: back to the table" : "Back to the table";
    const onward = h(
      "button",
      { class: "button primary", autofocus: true, onclick: () => this.#dialog?.close() },
      label,
    );
    const sheet = scoreSheet(view);
    return {
      ...sheet,
      wide: view.seats.length > 3,
      actions: view.status === "ended" ? endingButtons(view, true) : onward,
    };
  }
}

const rematchKey = uuid();

/** @param {View} view */
export function endingButtons(view, autofocus = false) {
  const { href, label } = wayBack(view);
  const alone = view.seat !== null && view.seats.every(({ bot }, seat) => bot || seat === view.seat);
  return [
    h("a", { class: "button", href: `/tables/${view.id}/replay` }, "Replay"),
    h("a", { class: "button", href: `/tables/${view.id}/audit` }, "Audit"),
    alone && !view.tournament && site.open_tables
      ? h("button", { class: "button primary", autofocus, onclick: () => playAgain(view).catch(toast) }, "Play again")
      : h("a", { class: "button primary", autofocus, href }, label),
  ];
}

/** The same table anew, against the same bots. @param {View} view */
async function playAgain({ rules, options, seats, seat, clock }) {
  const request = {
    rules,
    options,
    seats: seats.map(({ name, bot }) => ({ name, bot })),
    clock: clock && { turn: clock.turn, bank: clock.bank },
    pace: paceFor(seats.length),
  };
  const created = await post("/v1/tables", request, { key: rematchKey });
  await takeSeat(created.seats[seat ?? 0].invitation);
  location.assign(`/tables/${created.id}`);
}
