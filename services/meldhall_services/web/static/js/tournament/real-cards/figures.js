/** Fields for points, and what is typed in them. */

import { h } from "../../ui/dom.js";

const MOST_DIGITS = 15;

let showing = false;

/** Null if nothing was typed. @param {string} text @param {string} name whose points they are */
export function parseFigure(text, name) {
  const plain = text.normalize("NFKC").trim().replace(/^[−–]/, "-");
  if (!plain) return null;
  if (!/^[-+]?\d+$/.test(plain)) throw new Error(`“${text.trim()}” is not a whole number, for ${name}`);
  if (plain.replace(/\D/, "").length > MOST_DIGITS) throw new Error(`That number is too long, for ${name}`);
  return Number(plain) || 0;
}

/**
 * It brings up the numeric keypad, which on iOS has no minus, so where points can be `signed` a button changes the sign.
 * On a page that is redrawn, the field shows `value` after each drawing, so `oninput` must keep what is typed.
 * @param {{label: string, value: string, signed: boolean, oninput: (text: string) => unknown}} field
 * @param {import("../../ui/dom.js").Props} [props] more for the input
 */
export function figureField({ label, value, signed, oninput }, props = {}) {
  /** @param {Event} event */
  const inputAt = (event) =>
    /** @type {HTMLInputElement} */ (/** @type {Element} */ (event.currentTarget).closest(".figure")?.lastElementChild);
  /** @param {Event} event */
  const keep = (event) => {
    const input = inputAt(event);
    input.defaultValue = input.value;
    oninput(input.value);
  };
  /** @param {Event} event */
  const flip = (event) => {
    const input = inputAt(event);
    const text = input.value.trim();
    input.focus();
    input.value = /^[-−–]/.test(text) ? text.slice(1) : `-${text.replace("+", "")}`;
    keep(event);
  };
  const sign = { type: "button", class: "button square", tabindex: -1, "aria-label": `Change the sign: ${label}` };
  const typing = { inputmode: "numeric", autocomplete: "off", maxlength: MOST_DIGITS + 5, oninput: keep };
  if (!showing) queueMicrotask(showValues);
  showing = true;
  return h(
    "span",
    { class: "figure" },
    signed && h("button", { ...sign, onclick: flip }, "±"),
    h("input", { ...typing, "aria-label": label, value, ...props }),
  );
}

/** An input that has been typed in no longer follows its `value` attribute. */
function showValues() {
  showing = false;
  for (const input of document.querySelectorAll(".figure > input")) {
    if (!(input instanceof HTMLInputElement) || input.value === input.defaultValue) continue;
    input.value = input.defaultValue;
    if (input === document.activeElement) input.select();
  }
}

/** A name beside its field. @param {string} name @param {Child[]} controls */
export function namedLine(name, ...controls) {
  return h("div", { class: "figure-line" }, h("span", { class: "whom" }, name), controls);
}

/** @param {string[]} texts @param {number} seat @param {string} text */
export function withText(texts, seat, text) {
  return texts.map((old, index) => (index === seat ? text : old));
}
