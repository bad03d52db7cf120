/** The bar above a table, and its menu. */

import { load } from "../browser/storage.js";
import { gameTitle } from "../server/site.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openPreferences } from "./preferences.js";
import { showRules } from "./rules.js";
import { progressWords } from "./status.js";

/** A link, or something to do. @typedef {[label: string, target: string | (() => void), danger?: boolean]} MenuItem */

/** Where a table leads back to. @param {View} view */
export function wayBack({ tournament }) {
  if (!tournament) return { href: "/", label: "Lobby" };
  return { href: load(`way-back:${tournament}`) ?? `/tournaments/${tournament}`, label: "Back to the tournament" };
}

/** @param {View} view @param {() => (MenuItem | false)[]} menu @param {Child} [extra] */
export function bar(view, menu, extra, { href, label } = wayBack(view)) {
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
    h(
      "button",
      {
        class: "button quiet square",
        "aria-label": "Menu",
        onclick: () => showMenu([["Cards and sound", openPreferences], ...menu()]),
      },
      icon("menu"),
    ),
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
