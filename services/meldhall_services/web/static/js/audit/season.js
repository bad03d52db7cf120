/** What only a season's audit has: the table as the verifier adds it up, and whose word each result is. */

import { messageOf } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { panel } from "../ui/panels.js";
import { placings } from "../ui/placings.js";
import { figure } from "../ui/words.js";

/** The title of the event that each stream belongs to, by id. Tables follow their event. @param {Schemas["Report"]} report */
export function seasonPlaces({ streams }) {
  let event = "";
  return streams.slice(1).map(({ id, kind, title }) => {
    if (kind === "tournament") event = title;
    return [id, event];
  });
}

/** @param {Schemas["Report"]} report */
export function seasonPanels({ streams, notes }) {
  const standings = streams[0]?.standings ?? [];
  const events = streams.filter(({ kind }) => kind === "tournament");
  return [
    standings.length > 0 && panel("The table, worked out again", placings(standings)),
    events.length > 0 &&
      panel(
        "Whose word each result is",
        events.map((event) => sources(event, notes)),
      ),
  ];
}

/** @param {Schemas["StreamReport"]} event @param {Schemas["Note"][]} notes */
function sources({ id, title, results, finished }, notes) {
  const { online = 0, record = 0, reported = 0 } = results ?? {};
  const counts = [
    online > 0 && `${figure(online)} refereed online`,
    record > 0 && `${figure(record)} refereed from a typed record`,
    reported > 0 && `${figure(reported)} only reported`,
    !finished && "not closed, so it does not count yet",
  ];
  const stated = notes.filter(({ stream, code }) => stream === id && code === "result");
  const words = messageOf(counts.filter(Boolean).join(", ") || "no results");
  return h(
    "details",
    { key: id },
    h("summary", {}, h("bdi", {}, title), h("div", { class: "muted small" }, words)),
    h(
      "ul",
      { class: "bullets small" },
      stated.map(({ message, changes = [] }) =>
        h(
          "li",
          {},
          [message, ...changes].map((each) => `${messageOf(each)}. `),
        ),
      ),
      h("li", {}, h("a", { href: `/tournaments/${id}/audit` }, "The event’s own audit")),
    ),
  );
}
