/** What a tournament's pages are built from: the heading, the banner, tabs, and running times. */

import { gameOf } from "../server/site.js";
import { h } from "../ui/dom.js";
import { differenceList } from "../ui/house-rules.js";
import { clockTime } from "../ui/words.js";
import { connected, localTime, redraw, view } from "./tournament.js";
import { planWords } from "./wording.js";

/** @param {Child[]} links */
export function heading(...links) {
  return [
    h(
      "header",
      { class: "title" },
      h("div", {}, h("h1", {}, view.plan.name), h("p", { class: "muted" }, planWords(view)), houseRules()),
      links.length > 0 && h("nav", { class: "row", "aria-label": "This tournament" }, links),
    ),
    offline(),
  ];
}

/** A match's length is left out, since nearly every tournament sets one. */
function houseRules() {
  const game = gameOf(view.plan.rules);
  const options = game?.options.filter(({ name }) => name !== "max_hands") ?? [];
  const list = differenceList(game && { ...game, options }, view.plan.options);
  return list && h("details", { class: "small", key: "house-rules" }, h("summary", {}, "House rules"), list);
}

export function offline() {
  const words = "The server is out of reach, so this may be out of date. Trying again…";
  return !connected && h("p", { class: "notice warn offline", key: "offline", role: "alert" }, words);
}

/** @typedef {{over?: Child, title: string, words?: Child, notes?: Child[], actions?: Child, held?: boolean}} Banner */

/** The one thing that matters now. Only its title is announced, since the rest may tick. @param {Banner} banner */
export function banner({ over, title, words, notes = [], actions, held }) {
  const shown = notes.filter(Boolean).map((note) => h("li", {}, note));
  return h(
    "section",
    { class: ["banner", held && "held"], key: "banner", "aria-label": "Now" },
    h(
      "div",
      { class: "says" },
      over && h("p", { class: "over" }, over),
      h("h2", { "aria-live": "polite" }, title),
      words && h("p", {}, words),
      shown.length > 0 && h("ul", { class: "notes plain" }, shown),
    ),
    actions && h("div", { class: "row" }, actions),
  );
}

/** Keyed by its words, so that a tap or the focus never passes to another action. */
export function button(/** @type {string} */ label, /** @type {(event: MouseEvent) => unknown} */ onclick, kind = "") {
  return h("button", { type: "button", class: ["button", kind], key: label, onclick }, label);
}

/** @param {string} label @param {string} href */
export function link(label, href, kind = "", props = {}) {
  return h("a", { class: ["button", kind], key: label, href, ...props }, label);
}

/** @param {string} words */
export function badge(words, tone = "") {
  return h("span", { class: ["badge", tone] }, words);
}

/** @param {string} words */
export function nothing(words) {
  return h("p", { class: "nothing muted" }, words);
}

/** One of a few choices. @param {string} label @param {[string, string][]} choices @param {string} chosen @param {(choice: string) => void} choose */
export function switcher(label, choices, chosen, choose) {
  return h(
    "div",
    { class: "tabs", role: "group", key: label, "aria-label": label },
    choices.map(([name, words]) =>
      h("button", { key: name, "aria-pressed": name === chosen, onclick: () => choose(name) }, words),
    ),
  );
}

/** The open tab is in the address, so it survives a reload and can be shared. @param {Record<string, Pane | false>} panes @param {string} usual */
export function tabbed(panes, usual) {
  const offered = new Map(Object.entries(panes).flatMap(([name, pane]) => (pane ? [[name, pane]] : [])));
  const asked = new URLSearchParams(location.search).get("show") ?? "";
  const chosen = offered.has(asked) ? asked : usual;
  const pane = /** @type {Pane} */ (offered.get(chosen));
  const choices = [...offered].map(([name, { label }]) => /** @type {[string, string]} */ ([name, label]));
  return [
    h(
      "div",
      { class: ["sections", choices.length > 5 && "crowded"], key: "sections" },
      switcher("Sections", choices, chosen, openTab),
    ),
    h("section", { class: "stack", key: `pane-${chosen}`, "aria-label": pane.label }, pane.draw()),
  ];
}

/** @param {string} name */
export function openTab(name) {
  history.replaceState(history.state, "", `?show=${name}`);
  redraw();
}

/** The time until a moment of the server's, or with `since` from it. @param {number} at */
export function timer(at, since = false) {
  const element = h("span", { class: "timer", role: "timer", "data-at": localTime(at), "data-since": since });
  tick(element);
  return element;
}

/** @param {Element} element */
function tick(element) {
  const left = Number(element.getAttribute("data-at")) - performance.now();
  const text = clockTime(element.hasAttribute("data-since") ? -left : left);
  if (element.textContent !== text) element.textContent = text;
}

setInterval(() => document.querySelectorAll(".timer").forEach(tick), 500);
