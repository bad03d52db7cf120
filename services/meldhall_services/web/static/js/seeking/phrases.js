/** The fixed phrases at a table of people: hearing them, sending them, and muting them. */

import { load, onSavedElsewhere, save } from "../browser/storage.js";
import { Problem, post } from "../server/api.js";
import { readEvents, SILENCE_MS } from "../server/feed.js";
import { announce, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { remarks } from "./remarks.js";

const MUTED = "phrases-muted";
const SHOWN_MS = 5_000;
const RETRY_MS = 3_000;

/** Whether the viewer sits with another person, and the cards are out. @param {View} view */
export function hasCompany({ seat, seats, hand_number }) {
  return seat !== null && hand_number > 0 && seats.filter(({ bot }) => !bot).length > 1;
}

export class Phrases {
  /** The words of each, as the server has them. @type {Record<string, string>} */
  #words = {};
  #open = false;
  /** By seat, the timer that takes its remark away. @type {Map<number, number>} */
  #fading = new Map();
  #connection = new AbortController();
  #timer = 0;

  /** @param {View} view @param {string} token the seat's @param {() => void} onChange */
  constructor(view, token, onChange) {
    this.view = view;
    this.token = token;
    this.onChange = onChange;
    this.path = `/v1/tables/${view.id}/phrases`;
    document.addEventListener("visibilitychange", () => this.#listen());
    addEventListener("online", () => this.#listen());
    onSavedElsewhere(MUTED, onChange);
    this.#listen();
  }

  /** The button, and while it is open the phrases. They take room of their own, and so cover nothing. @param {Child} line what is shown beside it */
  draw(line) {
    const muted = Boolean(load(MUTED));
    const toggle = {
      class: "button small quiet square",
      key: "say",
      "aria-label": "Say something",
      "aria-expanded": this.#open,
      disabled: !Object.keys(this.#words).length,
      onclick: () => this.#setOpen(!this.#open),
    };
    const mute = { class: "button small quiet", key: "mute", onclick: () => this.#mute(!muted) };
    const choices = Object.entries(this.#words).map(([phrase, words]) =>
      h("button", { class: "button small", onclick: () => this.#say(phrase) }, words),
    );
    return h(
      "div",
      { class: "phrases", key: "phrases" },
      line,
      this.#open && h("button", mute, muted ? "Unmute" : "Mute"),
      h("button", toggle, icon(muted ? "muted" : "speech")),
      this.#open && h("div", { class: "choices", role: "group", "aria-label": "Phrases" }, choices),
    );
  }

  /** What the viewer has just said, for which their own seat has no room. */
  ownWords() {
    const words = remarks.get(this.view.seat ?? -1);
    return words && h("p", { class: "ticker", key: "own" }, h("span", { class: "said" }, `You: ${words}`));
  }

  /** What has just been said, for a dialog that hides the seats. */
  spoken() {
    const said = [...remarks].map(([seat, words]) => h("span", { class: "said" }, `${this.#name(seat)}: ${words}`));
    return said.length > 0 && h("p", { class: "row" }, said);
  }

  /** @param {number} seat */
  #name(seat) {
    return seat === this.view.seat ? "You" : this.view.seats[seat].name;
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#open = open;
    this.onChange();
  }

  /** @param {boolean} muted */
  #mute(muted) {
    save(MUTED, muted);
    remarks.clear();
    this.#setOpen(false);
    toast(muted ? "You will see nobody’s phrases, at any table" : "You will see phrases again");
  }

  /** @param {string} phrase */
  #say(phrase) {
    const focused = document.activeElement?.closest(".phrases");
    this.#setOpen(false);
    focused?.querySelector("button")?.focus();
    post(this.path, { phrase }, { token: this.token }).catch(toast);
  }

  /** @param {Json} message */
  #hear(message) {
    this.#listenIn(SILENCE_MS);
    if (message?.type === "phrases") this.#words = message.phrases;
    else if (message?.type === "said") this.#show(message);
    else return;
    this.onChange();
  }

  /** @param {Schemas["Remark"]} remark */
  #show({ seat, phrase }) {
    const words = this.#words[phrase];
    if (!words || (load(MUTED) && seat !== this.view.seat)) return;
    remarks.set(seat, words);
    announce(`${this.#name(seat)}: ${words}`);
    clearTimeout(this.#fading.get(seat));
    const fade = () => remarks.delete(seat) && this.onChange();
    this.#fading.set(seat, setTimeout(fade, SHOWN_MS));
  }

  /** @param {number} ms */
  #listenIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#listen(), ms);
  }

  /** A browser has six connections to a host for all its tabs, so one that is hidden holds none. */
  #listen() {
    clearTimeout(this.#timer);
    this.#connection.abort();
    if (document.hidden) return;
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    /** @param {unknown} error */
    const ended = (error) => {
      if (signal.aborted) return;
      if (error instanceof Problem && !error.passing && error.status < 500) clearTimeout(this.#timer);
      else this.#listenIn(RETRY_MS);
    };
    this.#listenIn(SILENCE_MS);
    readEvents(this.path, this.token, 0, signal, (message) => this.#hear(message)).then(ended, ended);
  }
}
