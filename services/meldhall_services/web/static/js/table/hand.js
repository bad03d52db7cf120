/** Drawing a player's own cards so that every card can be read and tapped, on any screen, and working it by keyboard. */

import { h } from "../ui/dom.js";
import { labelled } from "../ui/words.js";
import { back, face } from "./cards.js";
import { meldKind, meldRules } from "./melds.js";
import { cardsOf } from "./own-cards.js";

/** @import {Held, OwnCards} from "./own-cards.js" */

const GAP = 10; // pixels between groups
const STEPS = { widest: 0.66, snug: 0.52, least: 0.45 }; // how much of a card shows

export class Hand {
  /** The card that Tab stops at. @type {Held | undefined} */
  cursor;
  #rows = { setting: "", most: 1 };

  /** @param {OwnCards} ownCards @param {() => void} redraw */
  constructor(ownCards, redraw) {
    this.ownCards = ownCards;
    this.redraw = redraw;
  }

  /** @param {View} view @param {number} width */
  draw(view, width) {
    const { groups, cards } = this.ownCards;
    const rules = meldRules(view);
    const roomy = view.traits.no_stock ? 1.4 : 1; // such a hand is a few cards, in one row
    const size = Math.round(
      roomy *
        Math.max(46, Math.min(width / 5.6, innerHeight / (width < 600 && innerHeight > innerWidth ? 12.5 : 8.4), 140)),
    );
    const { step, rows } = fit(
      groups.map((group) => group.length),
      size,
      width,
    );
    // The player's panel never shrinks within a hand, so that the table does not jump under a finger.
    const setting = `${view.hand_number} ${width}`;
    this.#rows = { setting, most: Math.max(rows, setting === this.#rows.setting ? this.#rows.most : 1) };
    if (!this.cursor || !cards.includes(this.cursor)) this.cursor = cards[0];

    const drawn = groups.map((group) => {
      const kind = meldKind(cardsOf(group), rules);
      const label = kind === "pure run" && !view.traits.declaring?.pure_runs ? "run" : kind;
      const perRow = Math.ceil(group.length / rowsOf(group.length, size, step, width));
      return h(
        "div",
        { class: ["group", kind && "melded"], role: "group", "aria-label": label ?? "loose cards" },
        h(
          "span",
          { class: "run", style: { "max-width": `${size + (perRow - 1) * step + 1}px` } },
          group.map((held) => this.#card(held, rules.wild)),
        ),
        h("span", { class: "caption", "aria-hidden": true }, label && labelled(label)),
      );
    });
    const hidden = Array.from({ length: cards.length ? 0 : (view.board?.spots[view.seat ?? 0].holds ?? 0) });
    return h(
      "div",
      {
        class: "hand open",
        role: "toolbar",
        "aria-label": "Your cards",
        "data-place": `seat-${view.seat}`,
        "data-drop": "hand",
        style: { "--card": `${size}px`, "--step": `${step}px`, "--rows": this.#rows.most },
      },
      drawn,
      hidden.length > 0 && h("span", { class: "run" }, hidden.map(back)),
    );
  }

  focus() {
    /** @type {HTMLElement | null} */ (document.querySelector('.hand [tabindex="0"]'))?.focus({ preventScroll: true });
  }

  /** @param {Held} held @param {string | null} wild */
  #card(held, wild) {
    return face(held.card, wild, {
      key: `held-${held.id}`,
      class: this.ownCards.fresh.includes(held) && "fresh",
      tabindex: held === this.cursor ? 0 : -1,
      "aria-pressed": this.ownCards.selected.has(held),
      "data-drag": `held ${held.id}`,
      "data-drop": `held ${held.id}`,
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(held, event),
      onclick: () => {
        this.cursor = held;
        this.ownCards.toggle(held);
        this.redraw();
      },
    });
  }

  /** @param {Held} held @param {KeyboardEvent} event */
  #press(held, event) {
    const { cards } = this.ownCards;
    const by = event.key === "ArrowLeft" ? -1 : event.key === "ArrowRight" ? 1 : 0;
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (by && event.shiftKey) this.ownCards.nudge(held, by);
    else if (by) this.cursor = cards.at((cards.indexOf(held) + by) % cards.length);
    else if (event.key === "Home" || event.key === "End") this.cursor = cards.at(event.key === "Home" ? 0 : -1);
    else if (event.key === "Escape") this.ownCards.selected.clear();
    else return;
    event.preventDefault();
    this.redraw();
    this.focus();
  }
}

/** The fewest rows in which the cards can be told apart, then the widest step. @param {number[]} lengths @param {number} size @param {number} width */
function fit(lengths, size, width) {
  for (let rows = 1; rows < 4; rows++) {
    for (let step = Math.round(size * STEPS.widest); step >= size * (rows === 1 ? STEPS.snug : STEPS.least); step--) {
      if (rowsNeeded(lengths, size, step, width) <= rows) return { step, rows };
    }
  }
  return { step: Math.round(size * STEPS.least), rows: 3 };
}

/** @param {number} length @param {number} size @param {number} step @param {number} width */
function rowsOf(length, size, step, width) {
  return Math.ceil(length / Math.max(1, Math.floor((width - size) / step) + 1));
}

/** @param {number[]} lengths @param {number} size @param {number} step @param {number} width */
function rowsNeeded(lengths, size, step, width) {
  let [rows, tallest, room] = [0, 0, 0];
  for (const length of lengths) {
    const tall = rowsOf(length, size, step, width);
    const wide = size + (Math.ceil(length / tall) - 1) * step + 1;
    if (wide > room) [rows, tallest, room] = [rows + tallest, 0, width];
    tallest = Math.max(tallest, tall);
    room -= wide + GAP;
  }
  return rows + tallest;
}
