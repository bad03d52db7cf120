/** A player's side of the table: their cards and buttons, and what a tap, a drag or a key does. */

import { toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { select } from "../ui/forms.js";
import { Betting } from "./betting.js";
import { written } from "./cards.js";
import { depthsOpen, discard, meld, offer } from "./choices.js";
import { pickDeepTake } from "./confirm.js";
import { allowDragging } from "./drag.js";
import { Hand } from "./hand.js";
import { moveAmong, waysOntoMeld } from "./layings.js";
import { cardsOf, OwnCards } from "./own-cards.js";
import { timeOuts } from "./reminders.js";
import { plate } from "./seats.js";
import { countName, waitingWords } from "./status.js";

/** @import {Choice} from "./choices.js" */
/** @import {Place} from "./drag.js" */

/** @type {[string, string][]} */
const ORDERS = [
  ["melds", "By meld"],
  ["suit", "By suit"],
  ["rank", "By rank"],
  ["own", "My order"],
];
/** @type {Record<string, string>} */
const KEYS = {
  draw: "d",
  take: "t",
  pass: "p",
  meld: "m",
  layoff: "l",
  swap: "s",
  discard: "x",
  knock: "k",
  group: "g",
};

export class PlayerPanel {
  #betting = new Betting();
  /** The dialog that asks about a move before it is made. @type {HTMLDialogElement | undefined} */
  #question;

  /** @param {HTMLElement} root @param {View} view @param {Pick<import("./move-sender.js").MoveSender, "busy" | "send">} sender @param {() => void} redraw */
  constructor(root, view, sender, redraw) {
    this.view = view;
    this.seat = view.seat ?? 0;
    this.sender = sender;
    this.redraw = redraw;
    this.ownCards = new OwnCards(view.id, this.seat);
    this.hand = new Hand(this.ownCards, redraw);
    allowDragging(root, (from) => this.#company(from), this.#drop.bind(this));
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {View} view */
  follow(view) {
    const turnGone = !view.legal.length || timeOuts(view) > timeOuts(this.view);
    if (turnGone) this.#question?.close();
    this.view = view;
    this.ownCards.follow(view);
  }

  get offer() {
    const { view } = this;
    return view.board && view.legal.length
      ? offer(view, view.board, this.ownCards)
      : { prompt: waitingWords(view), choices: [] };
  }

  /** @returns {import("./middle.js").MiddleActions} */
  get actions() {
    const { view } = this;
    const chosen = cardsOf(this.ownCards.chosen);
    return {
      stockOpen: view.legal.includes("draw"),
      pileOpen: discard(view, chosen).move ? [1] : depthsOpen(view),
      meldsOpen: waysOntoMeld(view, chosen).map(({ on }) => on ?? 0),
      stock: () => this.#attempt({ move: "draw" }),
      pile: (depth) => this.#attempt(this.#atPile(depth)),
      meld: (number) => {
        // Cards that seem not to fit are sent all the same, for the referee to say why.
        const plain = chosen.length ? `layoff ${chosen.join(" ")} on ${number}` : undefined;
        const move = moveAmong(waysOntoMeld(view, chosen, number)) ?? plain;
        this.#attempt({ move, why: "Select the cards to lay off first" });
      },
    };
  }

  /** @param {number} width @param {Child} ending the buttons for a match that is over */
  draw(width, ending) {
    const { view, ownCards } = this;
    const { prompt, choices } = this.offer;
    const turn = view.legal.length > 0;
    const betting = turn && view.board?.phase === "bet" && view.traits.betting;
    const onchange = (/** @type {Event} */ event) => {
      ownCards.sort(/** @type {Json} */ (event.currentTarget).value);
      this.redraw();
    };
    const group = { class: "button", key: "group", "data-choice": "group", onclick: () => this.#group() };
    return h(
      "section",
      { class: ["viewer-panel", turn && "to-move"], "aria-label": "Your seat", "aria-busy": this.sender.busy },
      h(
        "div",
        { class: "own" },
        plate(view, this.seat),
        this.#count(),
        !view.traits.no_stock && select(ORDERS, ownCards.order, { "aria-label": "Sort your cards", onchange }),
      ),
      this.hand.draw(view, width),
      h("p", { class: "prompt" }, turn && h("b", {}, "Your turn. "), prompt),
      h(
        "div",
        { class: "actions" },
        ownCards.selected.size > 1 && h("button", group, "Group"),
        choices.map((choice) => this.#button(choice)),
        betting && this.#betting.draw(view, betting, (move) => this.#attempt({ move })),
        ending,
      ),
    );
  }

  #count() {
    const { arrangement } = this.view;
    if (!arrangement) return null;
    return h("span", { class: "count" }, h("b", {}, arrangement.count), h("small", {}, countName(this.view)));
  }

  /** @param {Choice} choice */
  #button(choice) {
    const props = {
      class: ["button", choice.primary && choice.move && "primary"],
      key: choice.name,
      "data-choice": choice.name,
      "aria-disabled": !choice.move,
      "aria-keyshortcuts": KEYS[choice.name],
      onclick: () => this.#attempt(choice),
    };
    return h("button", props, h("span", {}, written(choice.label)));
  }

  /** @param {Pick<Choice, "move" | "why">} choice */
  async #attempt({ move, why }) {
    const { view } = this;
    if (!view.legal.length) return toast(waitingWords(view));
    if (!move) return toast(why);
    const made = typeof move === "string" ? move : await this.#ask(move);
    if (!made || this.sender.busy) return;
    const chosen = this.ownCards.chosen;
    this.ownCards.play();
    if (!(await this.sender.send(made, view))) return;
    for (const held of chosen) this.ownCards.selected.delete(held);
    this.redraw();
  }

  /** @param {() => Promise<string | null>} question it opens a dialog */
  #ask(question) {
    const answer = question();
    this.#question = [...document.querySelectorAll("dialog")].at(-1);
    return answer;
  }

  /** @param {number} depth @returns {Pick<Choice, "move" | "why">} */
  #atPile(depth) {
    const { view } = this;
    if (view.board?.phase === "play" || view.board?.phase === "knock")
      return discard(view, cardsOf(this.ownCards.chosen));
    if (depth === 1) return { move: "take" };
    if (depthsOpen(view).includes(depth)) return { move: () => pickDeepTake(view, depth) };
    return { why: "You can take down to a card only if you can meld it or lay it off at once" };
  }

  #group() {
    this.ownCards.group(this.ownCards.chosen);
    this.ownCards.selected.clear();
    this.redraw();
  }

  /** A selected card takes the other selected ones along. @param {Place} from */
  #carried(from) {
    const held = this.ownCards.cards.filter(({ id }) => from.kind === "held" && id === from.number);
    return this.ownCards.selected.has(held[0]) ? this.ownCards.chosen : held;
  }

  /** @param {Place} from */
  #company(from) {
    return this.#carried(from).flatMap(({ id }) => document.querySelector(`[data-drag="held ${id}"]`) ?? []);
  }

  /** @param {Place} from @param {Place} to @param {boolean} rightOfIt */
  #drop(from, to, rightOfIt) {
    const { ownCards } = this;
    const intoHand = to.kind === "held" || to.kind === "hand";
    if (from.kind !== "held") {
      if (intoHand) from.kind === "stock" ? this.actions.stock() : this.actions.pile(from.number);
      return;
    }
    const cards = this.#carried(from);
    const neighbour = ownCards.cards.find(({ id }) => to.kind === "held" && id === to.number);
    if (neighbour && cards.includes(neighbour))
      ownCards.toggle(neighbour); // a tap that slipped
    else if (neighbour) ownCards.place(cards, neighbour, rightOfIt);
    else if (intoHand) ownCards.group(cards, true);
    else {
      ownCards.selected = new Set(cards);
      const playing = this.view.board?.phase === "play";
      if (!playing) this.#attempt({ why: this.offer.prompt });
      else if (to.kind === "pile") this.actions.pile(1);
      else if (to.kind === "meld") this.actions.meld(to.number);
      else if (cards.length > 2) this.#attempt(meld(this.view, ownCards));
    }
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (typing || event.repeat || event.altKey || event.metaKey || event.ctrlKey) return;
    const name = Object.keys(KEYS).find((name) => KEYS[name] === event.key.toLowerCase());
    /** @type {HTMLElement | null} */ (document.querySelector(`[data-choice="${name}"]`))?.click();
  }
}
