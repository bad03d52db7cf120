/** Showing the score sheet when a hand ends, and what may follow a match. */

import { onSession, signedIn } from "../account/session.js";
import { openSignUp } from "../account/sign-up.js";
import { load, save } from "../browser/storage.js";
import { Rematch } from "../seeking/rematch.js";
import { site } from "../server/site.js";
import { fillDialog, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { RatingChanges } from "./rating-changes.js";
import { remindInDialogs } from "./reminders.js";
import { scoreSheet } from "./score-sheet.js";
import { wayBack } from "./top-bar.js";

const LAST_MOVE_MS = 700; // time to see how the hand ended
const CHEER_MS = 1_400;
const ACCOUNT_OFFERED = "account-offered";

export class Results {
  /** @type {import("../seeking/phrases.js").Phrases | undefined} */
  phrases;
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  /** @type {View | undefined} */
  #view;
  /** @type {Rematch | undefined} */
  #rematch;
  /** @type {RatingChanges | undefined} */
  #ratings;
  #offersAccount = false;
  #timer = 0;

  /** @param {string | undefined} token the viewer's seat's @param {() => void} redraw draws the table */
  constructor(token, redraw) {
    this.token = token;
    this.redraw = redraw;
    onSession(() => this.refresh());
  }

  /** Call it before the table is drawn. @param {View} view */
  follow(view) {
    this.#view = view;
    if (view.status !== "ended") return;
    if (view.rated) this.#ratings ??= new RatingChanges(view.id, () => this.refresh());
    if (this.token && site.open_tables) this.#rematch ??= new Rematch(view, this.token, () => this.refresh());
  }

  /** @param {Frame} frame @param {boolean} first whether the page has only just opened @param {boolean} cheering */
  hear({ entries, view }, first, cheering) {
    const types = entries.map((entry) => entry.type);
    const between = view.score?.hand === view.hand_number || view.status === "ended";
    if (view.seat === null && !between && types.includes("dealt")) return this.#putAway(); // it would hide the play
    if (this.#dialog?.open) {
      fillDialog(this.#dialog, this.#contents(view));
    } else if (first ? between : types.includes("hand_scored") || types.includes("match_ended")) {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.show(), first ? 0 : cheering ? CHEER_MS : LAST_MOVE_MS);
    }
  }

  show() {
    if (this.#view && !this.#dialog?.open) this.#dialog = openDialog(this.#contents(this.#view));
  }

  /** Draw the table and the sheet again, after news that does not come by the table's feed. */
  refresh() {
    this.redraw();
    if (!this.#view || !this.#dialog?.open) return;
    fillDialog(this.#dialog, this.#contents(this.#view));
    remindInDialogs(this.#view);
  }

  /** @param {View} view of a match that has ended */
  endingButtons(view, autofocus = false) {
    const { href, label } = wayBack(view);
    const asSeat = view.seat === null ? "" : `seat=${view.seat}&`;
    const main = this.#mainButton(view);
    /** @param {string} words @param {string} to */
    const link = (words, to, leads = false) =>
      h("a", { class: ["button", leads && "primary main"], autofocus: autofocus && leads, href: to }, words);
    return [
      main === "back" && link(label, href, true),
      main === "watch" && link("Watch another game", "/channel", true),
      this.#rematch?.draw(autofocus && main === "rematch"),
      link("Replay", `/tables/${view.id}/replay`),
      view.hand_number > 0 && link("Analysis", `/tables/${view.id}/replay?${asSeat}analysis=on`),
      main !== "back" && link(label, href),
    ];
  }

  /** What the viewer most likely wants next. The channel moves on by itself. @param {View} view */
  #mainButton({ tournament, seat }) {
    if (tournament) return "back";
    if (this.#rematch) return "rematch";
    return seat === null && !location.pathname.startsWith("/channel") ? "watch" : "back";
  }

  #putAway() {
    clearTimeout(this.#timer);
    this.#dialog?.close();
  }

  /** @param {View} view */
  #contents(view) {
    const { phrases } = this;
    const wide = view.seats.length > 3;
    if (view.status === "ended") {
      const afterwards = [this.#ratings?.draw(view), this.#accountOffer(view), phrases?.draw(phrases.spoken())];
      return { ...scoreSheet(view, afterwards), wide, actions: this.endingButtons(view, true) };
    }
    const label = view.legal.length ? "Your turn: back to the table" : "Back to the table";
    const onward = { class: "button primary", autofocus: true, onclick: () => this.#dialog?.close() };
    return { ...scoreSheet(view, phrases?.spoken()), wide, actions: h("button", onward, label) };
  }

  /** A guest gets it after one match in this browser, and never again. @param {View} view */
  #accountOffer({ seat, hand_number }) {
    if (signedIn() || seat === null || !hand_number) return null;
    this.#offersAccount ||= !load(ACCOUNT_OFFERED);
    if (!this.#offersAccount) return null;
    save(ACCOUNT_OFFERED, true);
    return h(
      "div",
      { class: "notice account-offer", key: "account" },
      h("p", {}, "With an account you get a rating, and your games follow you. No email is needed."),
      h("button", { class: "button small", onclick: () => openSignUp() }, "Sign up"),
    );
  }
}
