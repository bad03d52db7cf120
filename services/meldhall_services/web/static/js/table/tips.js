/** The few prompts with which a first game of each kind teaches itself. Each is shown until the player has acted on it. */

import { forget, load, save, savedNames } from "../browser/storage.js";
import { h } from "../ui/dom.js";
import { written } from "./cards.js";
import { lessonsFor } from "./lessons.js";

const OFF = "tips-off";

/** @type {(() => void)[]} */
const listeners = [];

export function tipsAreOn() {
  return !load(OFF);
}

/** Turning them on starts them again. @param {boolean} on */
export function setTipsOn(on) {
  save(OFF, !on);
  if (on) for (const name of savedNames(/^tips:/)) forget(name);
  for (const listener of listeners) listener();
}

export class Tips {
  /** @type {{name: string, seq: number} | undefined} */
  #shown;

  /** @param {() => void} redraw */
  constructor(redraw) {
    listeners.push(redraw);
  }

  /** The first lesson that applies to this moment of the player's turn, and is new to them. @param {View} view */
  draw(view) {
    const key = `tips:${view.rules}`;
    /** @type {string[]} */
    let learnt = load(key) ?? [];
    if (this.#shown && this.#shown.seq !== view.seq) {
      learnt = [...learnt, this.#shown.name];
      save(key, learnt);
    }
    const lesson = tipsAreOn() && lessonsFor(view).find(({ name }) => !learnt.includes(name));
    this.#shown = lesson ? { name: lesson.name, seq: view.seq } : undefined;
    if (!lesson) return null;
    const onclick = () => setTipsOn(false);
    return h(
      "div",
      { class: "tip", key: lesson.name, role: "note", "aria-label": "Tip" },
      h("p", {}, written(lesson.words)),
      h("button", { class: "button quiet small", onclick }, "No tips"),
    );
  }
}
