/** The form for a bet against the house. It opens on the last bet made. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

const ROUND_BETS = [1, 10, 100, 1_000, 10_000, 100_000].flatMap((unit) => [1, 2, 5].map((step) => step * unit));

export class Betting {
  #last = { ante: 10, bonus: 0 };

  /** @param {View} view @param {BettingRules} rules @param {(move: string) => void} send */
  draw(view, { min_bet: least, max_bet: most }, send) {
    const chips = view.totals[view.seat ?? 0];
    const mostAnte = Math.min(most, Math.floor(chips / 2));
    const ante = Math.max(least, Math.min(this.#last.ante, mostAnte));
    const bonus = 2 * ante + this.#last.bonus <= chips ? this.#last.bonus : 0;

    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const given = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
      this.#last = { ante: Number(given.get("ante")), bonus: Number(given.get("bonus")) };
      send(`bet ${this.#last.ante}${this.#last.bonus ? ` bonus ${this.#last.bonus}` : ""}`);
    };
    return h(
      "form",
      { class: "betting", key: `bet-${view.hand_number}`, onsubmit },
      stake("ante", "Ante", ante, roundAmounts(least, mostAnte)),
      stake("bonus", "Bonus bet", bonus, [0, ...roundAmounts(least, most)]),
      h("button", { class: "button primary", "data-choice": "bet" }, "Bet"),
    );
  }
}

/** @param {number} least @param {number} most */
function roundAmounts(least, most) {
  return [least, ...ROUND_BETS.filter((bet) => least < bet && bet < most), most];
}

/** Any amount can be typed; the buttons climb by round ones. @param {string} name @param {string} label @param {number} value @param {number[]} amounts */
function stake(name, label, value, amounts) {
  /** @param {"minus" | "plus"} way */
  const stepper = (way) => {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      const { form } = /** @type {HTMLButtonElement} */ (event.currentTarget);
      const input = /** @type {HTMLInputElement} */ (form?.elements.namedItem(name));
      const now = Number(input.value);
      const next = way === "plus" ? amounts.find((amount) => amount > now) : amounts.findLast((amount) => amount < now);
      input.value = String(next ?? now);
    };
    const said = `${way === "plus" ? "Larger" : "Smaller"} ${label.toLowerCase()}`;
    return h("button", { type: "button", class: "button square", "aria-label": said, onclick }, icon(way));
  };
  const limits = { min: amounts[0], max: amounts.at(-1) };
  return h(
    "div",
    { class: "stake" },
    h("label", { for: name }, label),
    stepper("minus"),
    h("input", { id: name, name, type: "number", inputmode: "numeric", required: true, value, ...limits }),
    stepper("plus"),
  );
}
