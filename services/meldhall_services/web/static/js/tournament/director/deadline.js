/** Moving the deadline of the round in play. */

import { load, save } from "../../browser/storage.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { checkField, field } from "../../ui/forms.js";
import { button } from "../layout.js";
import { deadlineWords } from "../real-cards/words.js";
import { serverNow, view } from "../tournament.js";
import { order } from "./orders.js";

/** As a `datetime-local` field holds it. @param {Date} date */
function localText(date) {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function moveDeadline() {
  const { round, deadline } = view;
  const from = Math.max(deadline ?? 0, serverNow());
  const until = h("input", { type: "datetime-local", required: true, value: localText(new Date(from)) });
  const atOnce = h("input", { type: "checkbox" });
  atOnce.onchange = () => {
    until.disabled = atOnce.checked;
  };
  const author = h("input", { required: true, value: load("author"), autocomplete: "name" });
  /** @param {string} label @param {number} days */
  const later = (label, days) => {
    const date = new Date(from);
    date.setDate(date.getDate() + days);
    return button(label, () => (until.value = localText(date)), "small");
  };
  const body = [
    h("p", {}, deadlineWords()),
    field("New deadline", until, "In this device’s time zone."),
    h("div", { class: "row usual" }, later("A day more", 1), later("Three days more", 3), later("A week more", 7)),
    checkField("Let the deadline pass now", atOnce),
    field("Your name", author, "The new deadline and your name are public, and stay in the audit."),
  ];
  /** @param {string} key */
  const submit = (key) => {
    save("author", author.value.trim());
    const at = atOnce.checked ? null : new Date(until.value).getTime();
    return order("deadline", { round, until: at, author: author.value.trim() }, key);
  };
  openForm({ title: "Move the deadline", body, yes: "Move it", submit });
}
