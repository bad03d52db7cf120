/** A report and an act, as the operator's page shows them. */

import { h } from "../ui/dom.js";
import { openLuck } from "../ui/luck.js";
import { ago, counted } from "../ui/words.js";
import { ACTS, openAct, openClosing } from "./acts.js";
import { token } from "./operator.js";
import { CATEGORIES } from "./words.js";

/** @import {Verb} from "./acts.js" */

const MOST_REPORTS = 50; // that the server keeps of one name or player
const AT_FIRST = 3; // reports and places that are shown unasked

/** It opens in a new tab, so that the operator keeps their place. @param {string} about @param {string} id @param {Child} words */
function linkTo(about, id, words) {
  const href =
    about === "table" ? `/tables/${id}/watch` : ["tournament", "club", "player"].includes(about) && `/${about}s/${id}`;
  return href ? h("a", { href, target: "_blank" }, words) : words;
}

/** @param {string} label @param {() => void} onclick */
function button(label, onclick, manner = "") {
  return h("button", { class: ["button", manner], onclick }, label);
}

/** @param {Node[]} items @param {string} noun */
function folded(items, noun) {
  const list = (/** @type {Node[]} */ some) => h("ul", { class: "filed plain" }, some);
  const rest = items.slice(AT_FIRST);
  const more = h("details", {}, h("summary", {}, counted(rest.length, `more ${noun}`)), list(rest));
  return [items.length > 0 && list(items.slice(0, AT_FIRST)), rest.length > 0 && more];
}

/** @param {Schemas["CaseView"]} report @param {() => unknown} reload */
export function reportCard(report, reload) {
  const { id, subject, reports, places, closing, masked, suspended, struck, open } = report;
  const { name, player } = subject;
  /** @param {Verb} act @param {string} about @param {string} called */
  const offer = (act, about, called, label = ACTS[act].label) => {
    const imposes = open && (ACTS[act].undo || ACTS[act].danger);
    const context = imposes ? { report: id, reason: CATEGORIES[reports[0].category] } : {};
    return button(
      label,
      () => openAct(act, reload, { subject: about, called, ...context }),
      ACTS[act].danger ? "danger" : "",
    );
  };
  const filed = [...reports]
    .reverse()
    .map(({ at, category, note }) =>
      h(
        "li",
        {},
        h("b", {}, CATEGORIES[category]),
        h("span", { class: "muted small" }, ` · ${ago(at)}`),
        note && h("q", { dir: "auto" }, note),
      ),
    );
  const seenAt = places.map(({ id: place, kind, hidden, in_play }) =>
    h(
      "li",
      { class: "row apart" },
      h(
        "span",
        {},
        "Seen at ",
        linkTo(kind, place, `this ${kind}`),
        " ",
        hidden && h("span", { class: "badge warn" }, "Hidden"),
      ),
      h(
        "span",
        { class: "row" },
        offer(hidden ? "show" : "hide", place, `The ${kind} ${place}`, hidden ? "List it again" : "Hide it"),
        in_play && offer("end", place, `The table ${place}`, "End it"),
      ),
    ),
  );
  const badges = [masked && "Masked", suspended && "Suspended", struck && "Struck"].map(
    (state) => state && h("span", { class: "badge warn" }, state),
  );
  const count = counted(reports.length, "report") + (reports.length < MOST_REPORTS ? "" : " or more");
  return h(
    "li",
    { class: "panel stack", key: id },
    h(
      "div",
      {},
      h(
        "div",
        { class: "row" },
        h("h2", {}, linkTo(player ? "player" : "name", player ?? "", h("bdi", {}, name))),
        badges,
      ),
      h("p", { class: "muted small" }, `${player ? "An account" : "A name"} · ${count}`),
    ),
    folded(filed, "report"),
    folded(seenAt, "place"),
    closing &&
      h(
        "p",
        { class: "notice" },
        `${closing.outcome === "settled" ? "Settled" : "Dismissed"}${open ? " before," : ""} ${ago(closing.at)}. `,
        signature(closing),
      ),
    h(
      "div",
      { class: "row" },
      player && button("Check their luck", () => openLuck(`/v1/players/${player}/luck`, token)),
      offer(masked ? "unmask" : "mask", name, name),
      player && offer(suspended ? "reinstate" : "suspend", player, name),
      player && !struck && offer("strike", player, name),
    ),
    open &&
      h(
        "div",
        { class: "row verdicts" },
        button("Settle", () => openClosing(report, "settled", reload), "primary"),
        button("Dismiss", () => openClosing(report, "dismissed", reload)),
      ),
  );
}

/** @param {Schemas["ActView"]} seen @param {() => unknown} reload */
export function actLine(seen, reload) {
  const { seq, at, act, subject, about, handle, stands } = seen;
  const { done, undo } = ACTS[act];
  const called = handle ?? (about === "name" ? subject : `the ${about} ${subject}`);
  return h(
    "li",
    { key: seq },
    h(
      "div",
      {},
      h(
        "p",
        {},
        `${done} `,
        linkTo(about, subject, h("b", {}, h("bdi", {}, called))),
        act === "mask" && ` as “Masked ${seq}”`,
      ),
      h("p", { class: "muted small" }, `${ago(at)} · `, signature(seen)),
    ),
    undo &&
      (stands
        ? button("Undo", () => openAct(undo, reload, { subject, called }))
        : h("span", { class: "badge" }, "Undone")),
  );
}

/** @param {{author: string, reason: string}} signed */
function signature({ author, reason }) {
  return [h("bdi", {}, author), ": ", h("bdi", {}, reason)];
}
