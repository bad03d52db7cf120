/** A page of a club or a season: drawing it, keeping what it reads fresh, and its tabs and pages in the address. */

import { get, Problem } from "../server/api.js";
import { switcher } from "../tournament/layout.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { pager } from "../ui/pager.js";
import { renameInTitle } from "../ui/title.js";

const REFRESH_MS = 15_000;

export const root = byId("club");
/** Empty on the page of a season whose club is not on this server. */
export const club = root.dataset.club ?? "";
export const home = `/clubs/${club}`;
export const api = `/v1${home}`;

/** @typedef {{token?: string, value?: Json, problem?: Problem, asks: number}} Reading */

/** What the last drawing read, by path. @type {Map<string, Reading>} */
let readings = new Map();
let earlier = readings;
/** @type {() => Child} */
let picture = () => null;

/** Keep the page showing what `draw` returns. @param {() => Child} draw */
export function show(draw) {
  picture = draw;
  const look = () => document.hidden || refresh();
  setInterval(look, REFRESH_MS);
  document.addEventListener("visibilitychange", look);
  addEventListener("pageshow", ({ persisted }) => persisted && look());
  redraw();
}

export function redraw() {
  [earlier, readings] = [readings, new Map()];
  const drawn = picture();
  const problem = [...readings.values()].find((each) => each.problem)?.problem;
  const words = problem && `${messageOf(problem)}.${problem.passing ? " This page may be out of date." : ""}`;
  patch(root, words && h("p", { class: "notice warn offline", key: "trouble", role: "alert" }, words), drawn);
}

/** For use while drawing: a route's last answer, or undefined until there is one. @param {string} path @param {string} [token] @returns {Json} */
export function read(path, token) {
  const known = readings.get(path) ?? earlier.get(path);
  const reading = known ?? { token, asks: 0 };
  readings.set(path, reading);
  if (!known) fetchInto(reading, path).then(redraw);
  return reading.value;
}

/** Read again all that is on show. */
export async function refresh() {
  await Promise.all([...readings].map(([path, reading]) => fetchInto(reading, path)));
  redraw();
}

/** A slow answer does not replace a later one. @param {Reading} reading @param {string} path */
async function fetchInto(reading, path) {
  const own = ++reading.asks;
  const outcome = await get(path, { token: reading.token }).then(
    (value) => ({ value, problem: undefined }),
    (problem) => {
      if (!(problem instanceof Problem)) throw problem;
      return { problem };
    },
  );
  if (own === reading.asks) Object.assign(reading, outcome);
}

export function loading() {
  return h("p", { class: "nothing muted" }, "Loading…");
}

/** A choice that the address holds. @param {string} name */
export function chosen(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/** It goes in the address, so that it survives a reload and Back. @param {Record<string, string | number>} choices */
export function choose(choices) {
  const all = Object.entries({ ...Object.fromEntries(new URLSearchParams(location.search)), ...choices });
  const query = new URLSearchParams(all.flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));
  history.replaceState(history.state, "", `${location.pathname}?${query}`.replace(/\?$/, ""));
  redraw();
}

/** The address names the open one; else it is the `usual`, or the first. @param {Record<string, Pane | false>} panes @param {string} [usual] */
export function tabbed(panes, usual) {
  const offered = Object.entries(panes).flatMap(([name, pane]) => (pane ? [{ name, ...pane }] : []));
  const open = offered.find(({ name }) => name === (chosen("show") || usual)) ?? offered[0];
  const choices = offered.map(({ name, label }) => /** @type {[string, string]} */ ([name, label]));
  const tabs = switcher("Sections", choices, open.name, (name) => choose({ show: name, from: 0, find: "" }));
  return [
    h("div", { class: "sections", key: "sections" }, tabs),
    h("section", { class: "stack", key: `pane-${open.name}`, "aria-label": open.label }, open.draw()),
  ];
}

/** The page of the open tab's list: its query, and the buttons for a list of so many. @param {number} size */
export function paging(size) {
  const offset = /^\d{1,6}$/.test(chosen("from")) ? Number(chosen("from")) : 0;
  /** @param {number} count */
  function buttons(count) {
    if (offset && offset >= count) queueMicrotask(() => choose({ from: 0 }));
    return pager({ offset, size }, count, (from) => choose({ from }));
  }
  return { offset, query: `offset=${offset}&limit=${size}`, buttons };
}

/** Keeps a name in the tab's title true when it is changed or masked. @param {string} [shown] the name there now */
export function titleKeeper(shown) {
  return (/** @type {string} */ name) => {
    renameInTitle(shown ?? name, name);
    shown = name;
  };
}

/** For the name of the page's club, or of its season. */
export const keepTitle = titleKeeper(root.dataset.name);

/** @param {string} name @param {string} about @param {Child[]} links */
export function heading(name, about, ...links) {
  const words = h("div", {}, h("h1", {}, name), h("p", { class: "muted" }, about));
  const nav = links.some(Boolean) && h("nav", { class: "row", "aria-label": "More" }, links);
  return h("header", { class: "title", key: "title" }, words, nav);
}

/** The way up to the club. @param {string} name */
export function wayUp(name) {
  return club && h("nav", { class: "above", key: "above", "aria-label": "Club" }, h("a", { href: home }, name));
}

/** @param {number | null} number @param {string} name */
export function memberLink(number, name) {
  return club && number ? h("a", { href: `${home}/members/${number}` }, h("bdi", {}, name)) : h("bdi", {}, name);
}

/** @param {Child[]} head @param {Child[]} rows */
export function ranking(head, rows) {
  const table = h("table", { class: "ranking" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
  return h("div", { class: "ledger scroller", tabindex: 0 }, table);
}

/** @param {Child} name */
export function column(name, kind = "number") {
  return h("th", { scope: "col", class: kind }, name);
}
