/**
 * The Rules dialog: the rulebook, as it reads at this table.
 *
 * The book marks what depends on an option. `data-value` is its number. `data-usual` gives way to the table's own rule
 * if the option is changed, and `data-with` is shown only then. `data-shared` names a game that builds on the passage.
 */

import { gameOf, gameTitle } from "../server/site.js";
import { openDialog } from "../ui/dialogs.js";
import { byId, h } from "../ui/dom.js";
import { differenceList, differences } from "../ui/house-rules.js";
import { figure } from "../ui/words.js";

/** This game's chapter, the one on jokers, any game that it cites, then what all the games share. @param {View} view */
export function showRules({ rules, options, traits }) {
  const [game, title, chapters] = [gameOf(rules), gameTitle(rules), readChapters()];
  const changed = differences(game, options);
  const own = chapters.find(([heading]) => heading.textContent === title)?.slice(1) ?? [];
  const jokers = traits.jokers && chapters.find(([{ id }]) => id === "jokers");
  const cited = chapters
    .filter(([{ id }]) => own.some((part) => part.querySelector(`a[href="#${id}"]`)))
    .flatMap(([heading, ...parts]) => [
      h("h2", {}, `${heading.textContent}, on which this game builds`),
      parts.filter((part) => part.querySelector(`[data-shared="${rules}"]`)),
    ]);
  // An example is of the usual game.
  const told = own.filter((part) => !changed.size || !part.matches("details"));
  const article = h("article", { class: "prose" }, told, jokers, cited, chapters[0]);
  adapt(article, options, changed);
  const list = differenceList(game, options);
  const body = [
    list && h("div", { class: "notice good" }, h("b", {}, "At this table:"), list),
    article,
    h("p", { class: "small" }, h("a", { href: "/rules", target: "_blank" }, "Every game, and all its house rules")),
  ];
  openDialog({ title, body, wide: true });
}

/** Each is a heading and what follows it, but for the tables of options. */
function readChapters() {
  const book = /** @type {HTMLTemplateElement} */ (byId("rulebook").cloneNode(true)).content;
  /** @type {Element[][]} */
  const chapters = [];
  for (const part of [...book.children]) {
    if (part.tagName === "H2") chapters.push([]);
    if (!part.querySelector("th")?.textContent?.startsWith("Option")) chapters.at(-1)?.push(part);
  }
  return chapters;
}

/** @param {HTMLElement} article @param {View["options"]} options @param {Map<string, string>} changed */
function adapt(article, options, changed) {
  const untold = new Map(changed);
  for (const span of article.querySelectorAll("span")) {
    const { value, usual, with: needed } = span.dataset;
    if (!article.contains(span)) continue;
    if (value && value in options) span.replaceWith(figure(Number(options[value])));
    if (needed && !changed.has(needed)) span.remove();
    if (usual && changed.has(usual)) {
      span.replaceWith(untold.get(usual) ?? "");
      untold.delete(usual);
    }
  }
  for (const link of article.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  for (const paragraph of article.querySelectorAll("p")) if (!paragraph.textContent?.trim()) paragraph.remove();
}
