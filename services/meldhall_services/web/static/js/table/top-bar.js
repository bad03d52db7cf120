/** The bar above a table, and its menu. */

import { load } from "../browser/storage.js";
import { gameTitle, houseRules } from "../server/site.js";
import { openDialog } from "../ui/dialogs.js";
import { byId, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { progressWords } from "./status.js";

/** A link, or something to do. @typedef {[label: string, target: string | (() => void), danger?: boolean]} MenuItem */

/** Where a table leads back to. @param {View} view */
export function wayBack({ tournament }) {
  if (!tournament) return { href: "/", label: "Lobby" };
  return { href: load(`way-back:${tournament}`) ?? `/tournaments/${tournament}`, label: "Back to the tournament" };
}

/** @param {View} view @param {() => (MenuItem | false)[]} menu @param {Child} [extra] */
export function bar(view, menu, extra) {
  const { href, label } = wayBack(view);
  return h(
    "header",
    { class: "bar" },
    h("a", { class: "button quiet square", href, "aria-label": label }, icon("back")),
    h(
      "div",
      { class: "titles" },
      h("h1", { class: "clip" }, gameTitle(view.rules)),
      h("p", { class: "clip" }, view.rated && "Rated · ", progressWords(view)),
    ),
    h("button", { class: "button quiet small", onclick: () => showRules(view) }, "Rules"),
    extra,
    h("button", { class: "button quiet square", "aria-label": "Menu", onclick: () => showMenu(menu()) }, icon("menu")),
  );
}

/** @param {(MenuItem | false)[]} items */
function showMenu(items) {
  const entries = items
    .filter((item) => item !== false)
    .map(([label, target, danger]) => {
      if (typeof target === "string") return h("a", { href: target, onclick: () => dialog.close() }, label);
      const onclick = () => {
        dialog.close();
        target();
      };
      return h("button", { class: danger && "danger", onclick }, label);
    });
  const dialog = openDialog({ title: "This table", body: h("nav", { class: "menu" }, entries) });
}

/** This game's chapter of the rulebook, any that it cites, then the first: what all the games share. @param {View} view */
function showRules({ rules, options }) {
  const book = /** @type {HTMLTemplateElement} */ (byId("rulebook").cloneNode(true)).content;
  /** @type {Element[][]} */
  const chapters = [];
  for (const part of [...book.children]) {
    if (part.tagName === "H2") chapters.push([]);
    chapters.at(-1)?.push(part);
  }
  const title = gameTitle(rules);
  const own = chapters.find(([heading]) => heading.textContent === title)?.slice(1) ?? [];
  // A cited game's options and example are not this one's.
  const cited = chapters
    .filter(([{ id }]) => own.some((part) => part.querySelector(`a[href="#${id}"]`)))
    .flatMap(([heading, ...parts]) => [
      h("h2", {}, `${heading.textContent}, on which this game builds`),
      parts.filter((part) => !part.matches("table, details")),
    ]);
  for (const link of book.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  const changed = houseRules(rules, options);
  const body = [
    changed && h("p", { class: "notice good" }, `At this table. ${changed}`),
    h("article", { class: "prose" }, own, cited, chapters[0]),
  ];
  openDialog({ title, body, wide: true });
}
