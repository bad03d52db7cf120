/** A season's table as an audit has worked it out. */

import { h } from "./dom.js";
import { figure } from "./words.js";

/** @param {Schemas["Placing"][]} standings */
export function placings(standings) {
  const head = [
    h("th", { scope: "col" }, "Place"),
    h("th", { scope: "col" }, "Member"),
    h("th", { scope: "col", class: "number" }, "Points"),
  ];
  const rows = standings.map(({ place, name, points }) =>
    h(
      "tr",
      {},
      h("td", {}, place),
      h("td", { style: { "overflow-wrap": "anywhere" } }, h("bdi", {}, name)),
      h("td", { class: "number" }, figure(points)),
    ),
  );
  return h("table", { class: "placings" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}
