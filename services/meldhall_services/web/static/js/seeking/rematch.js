/** At a finished table: who offers a rematch, and the buttons that offer, accept and withdraw. */

import { asAccount, onSession, signedIn } from "../account/session.js";
import { openSignUp } from "../account/sign-up.js";
import { load, save } from "../browser/storage.js";
import { onHoldings, places } from "../own-seats/holdings.js";
import { wayTo } from "../own-seats/turn-words.js";
import { get, Problem, post } from "../server/api.js";
import { h } from "../ui/dom.js";
import { listed } from "../ui/words.js";
import { Seek } from "./seek.js";
import { seatingWords } from "./seek-dialog.js";

const LOOK_MS = 1_500;
const LATER_LOOK_MS = 6_000;
const PROMPT_LOOKS = 80; // most offers come within two minutes

export class Rematch {
  /** @type {Schemas["Offers"] | null} */
  #known = null;
  /** This seat's own offer. @type {{seek: Seek, rated: boolean} | null} */
  #own = null;
  #timer = 0;
  #looks = 0;

  /** @param {View} view of the finished table @param {string} token the seat's @param {() => void} onChange */
  constructor(view, token, onChange) {
    this.view = view;
    this.token = token;
    this.onChange = onChange;
    this.path = `/v1/tables/${view.id}/rematch`;
    this.remembered = `table:${view.id}:rematch`;
    this.others = view.seats.flatMap(({ bot }, seat) => (bot || seat === view.seat ? [] : [seat]));
    document.addEventListener("visibilitychange", () => this.#look());
    onSession(onChange);
    onHoldings(() => load(this.remembered) && onChange());
    this.#look();
  }

  /** How it stands, and the buttons. @param {boolean} autofocus */
  draw(autofocus) {
    const seek = this.#own?.seek;
    const inPlay = this.#inPlay;
    if (inPlay) {
      const back = h("a", { class: "button primary", autofocus, ...wayTo(inPlay) }, "Back to the rematch");
      return h("div", { class: "rematch", key: "rematch" }, back);
    }
    const words = this.#words();
    const ratable = this.#known ? !this.#known.not_ratable : Boolean(this.view.rated);
    return h(
      "div",
      { class: "rematch", key: "rematch" },
      h("p", { role: "status" }, words),
      seek?.status !== "matched" &&
        (ratable ? [false, true] : [false]).map((each) => this.#button(each, ratable, autofocus)),
    );
  }

  /** The seat at a rematch that has begun. The browser's Back button leads here from it, and nobody would see another offer. */
  get #inPlay() {
    const table = load(this.remembered);
    return places.find((place) => place.table.id === table);
  }

  /** The terms of this seat's offer, while it stands. */
  get #offered() {
    return this.#own && this.#own.seek.status !== "ended" ? this.#own.rated : null;
  }

  /** The other seats' offers on these terms. @param {boolean} rated */
  #offers(rated) {
    return this.#known?.offers.filter((offer) => offer.rated === rated && offer.seat !== this.view.seat) ?? [];
  }

  #words() {
    const { seek, rated } = this.#own ?? {};
    if (seek?.status === "matched") return seatingWords(seek);
    if (seek?.status === "waiting" && !seek.connected) return "Connection lost. Reconnecting…";
    const theirs = [true, false].map((each) => {
      const names = this.#offers(each).map(({ name }) => name);
      return names.length > 0 && `${listed(names)} ${names.length > 1 ? "offer" : "offers"} a ${kind(each)} rematch.`;
    });
    const missing = this.others.filter((seat) => !this.#offers(Boolean(rated)).some((offer) => offer.seat === seat));
    const names = listed(missing.map((seat) => this.view.seats[seat].name));
    const own = names ? `You offer a ${kind(Boolean(rated))} rematch. Waiting for ${names}…` : "Opening the table…";
    return [...theirs, seek?.status === "waiting" ? own : seek?.ending?.words].filter(Boolean).join(" ");
  }

  /** @param {boolean} rated @param {boolean} ratable @param {boolean} autofocus */
  #button(rated, ratable, autofocus) {
    if (this.#offered === rated) {
      // The second half of a double tap on the offer lands here.
      const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && this.#own?.seek.stop();
      return h("button", { class: "button", key: kind(rated), onclick }, "Withdraw");
    }
    const asked = this.#offers(rated).length > 0;
    const asBefore = rated === (ratable && Boolean(this.view.rated));
    const unprompted = this.#offered === null && !this.#offers(!rated).length && !this.view.tournament;
    const primary = asked || (asBefore && unprompted);
    const withBots = asBefore ? "Play again" : `Play ${kind(rated)}`;
    const offer = ratable ? `${rated ? "Rated" : "Casual"} rematch` : "Rematch";
    const label = !this.others.length
      ? withBots
      : asked
        ? `Accept${ratable ? ` ${kind(rated)}` : " the rematch"}`
        : offer;
    const props = { class: ["button", primary && "primary"], key: kind(rated), autofocus: autofocus && primary };
    return h("button", { ...props, onclick: () => this.#offer(rated) }, label);
  }

  /** A guest who has signed in since plays as the account, unless that had another seat here. @param {boolean} rated */
  async #offer(rated) {
    if (rated && !(await openSignUp({ why: "A rated game takes an account." }))) return;
    const { path, token, view } = this;
    /** @param {string} key @param {string} [account] */
    const send = (key, account) => post(path, { rated, account }, { token, key });
    const id = signedIn()?.id;
    const asGuest = !id || view.seats.some(({ account }, seat) => account === id && seat !== view.seat);
    const make = (/** @type {string} */ key) => (asGuest ? send(key) : asAccount((account) => send(key, account)));
    const onTable = (/** @type {string} */ table) => save(this.remembered, table);
    this.#own = { seek: new Seek({ make, renewedAfter: ["gone"], onTable }, this.onChange), rated };
    this.onChange();
  }

  /** With house bots alone there is nobody to offer, and one look tells whether it can be rated. */
  async #look() {
    clearTimeout(this.#timer);
    const turn = ++this.#looks;
    if (document.hidden) return;
    try {
      const known = await get(this.path, { token: this.token });
      if (turn !== this.#looks) return;
      const changed = JSON.stringify(known) !== JSON.stringify(this.#known);
      this.#known = known;
      if (changed) this.onChange();
      if (!this.others.length) return;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (!error.passing || turn !== this.#looks) return;
    }
    const prompt = turn < PROMPT_LOOKS && !this.view.tournament; // a full hall has many finished tables
    this.#timer = setTimeout(() => this.#look(), prompt ? LOOK_MS : LATER_LOOK_MS);
  }
}

/** @param {boolean} rated */
function kind(rated) {
  return rated ? "rated" : "casual";
}
