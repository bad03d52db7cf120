/** A titled panel, and the lines of a list of checks. */

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {string} title @param {Child[]} body */
export function panel(title, ...body) {
  return h("section", { class: "panel stack", key: title }, h("h2", {}, title), body);
}

/** An item of a `.findings` list. @param {boolean} good @param {Child[]} words */
export function finding(good, ...words) {
  return h("li", { class: !good && "warn" }, icon(good ? "check" : "alert"), h("span", {}, words));
}

/** An item of a `.findings` list that is neither good nor bad. @param {Child[]} words */
export function pending(...words) {
  return h("li", { class: "pending" }, icon("minus"), h("span", {}, words));
}
