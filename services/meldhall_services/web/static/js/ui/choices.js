/** A dialog of the things that can be done about something. */

import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";

/** @typedef {[label: string, meaning: string, act: () => unknown]} Choice */

/** @param {string} title @param {Child} about @param {(Choice | false)[]} choices */
export function openChoices(title, about, choices) {
  const items = choices.map((choice) => {
    if (!choice) return null;
    const [label, meaning, act] = choice;
    const onclick = () => {
      dialog.close();
      act();
    };
    return h("button", { onclick }, h("b", {}, label), " ", h("small", {}, meaning));
  });
  const dialog = openDialog({ title, body: [about, h("div", { class: "choices" }, items)] });
}
