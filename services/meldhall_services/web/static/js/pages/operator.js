/** The operator's page: the reports, acts without a report, and the record. */

import { ACTS, openAct } from "../moderation/acts.js";
import { actLine, reportCard } from "../moderation/lists.js";
import { read, token, useToken } from "../moderation/operator.js";
import { Problem } from "../server/api.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { field } from "../ui/forms.js";

const LOOK_EVERY_MS = 30_000;

/** @type {Record<string, {label: string, route?: string, none?: string}>} */
const TABS = {
  open: { label: "Reports", route: "reports?status=open", none: "No report is waiting." },
  closed: { label: "Closed", route: "reports?status=closed", none: "No report has been closed." },
  act: { label: "Act" },
  record: { label: "Record", route: "acts?limit=50", none: "Nothing has been done yet." },
};
/** @type {[import("../moderation/acts.js").Verb, string][]} */
const UNPROMPTED = [
  ["mask", "Mask a name"],
  ["hide", "Hide a table, tournament or club"],
  ["end", "End a table"],
  ["suspend", "Suspend an account"],
  ["strike", "Strike an account’s games"],
];

let tab = "";
let pages = 1;
let loads = 0;
let trouble = "";
/** @type {{items: Json[], next: string | null} | null} */
let found = null;

function arrive() {
  const asked = new URLSearchParams(location.search).get("show") ?? "";
  tab = Object.hasOwn(TABS, asked) ? asked : "open";
  pages = 1;
  found = null;
  draw();
  reload();
}

/** Every page that is on show is read again, since an act may change any of them. */
async function reload() {
  if (!token) return;
  const own = ++loads;
  try {
    const fresh = await readPages(TABS[tab].route ?? "acts?limit=1"); // a tab without a list still checks the token
    if (own !== loads) return;
    found = fresh;
    trouble = "";
  } catch (error) {
    if (own !== loads) return;
    const isRefused = error instanceof Problem && [401, 403].includes(error.status);
    trouble = isRefused ? "That is not the operator’s token of this server." : `${messageOf(error)}.`;
    if (isRefused) useToken("");
  }
  draw();
}

/** @param {string} route */
async function readPages(route) {
  let { items, next } = await read(route);
  for (let page = 1; page < pages && next; page++) {
    const more = await read(`${route}&before=${next}`);
    items = [...items, ...more.items];
    next = more.next;
  }
  return { items, next };
}

function draw() {
  const again = token && [" ", h("button", { class: "button small", onclick: reload }, "Try again")];
  const notice = trouble && h("p", { class: "notice bad", role: "alert" }, trouble, again);
  patch(byId("operator"), token ? [tabs(), notice, tab === "act" ? unprompted() : list()] : [tokenForm(), notice]);
}

function tokenForm() {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const typed = String(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("token")).trim();
    useToken(/^[ -~]+$/.test(typed) ? typed : "-"); // no header can carry any other, and the server refuses this
    trouble = "";
    arrive();
  }
  const input = h("input", { type: "password", name: "token", required: true, autocomplete: "current-password" });
  return h(
    "form",
    { class: "panel stack", onsubmit },
    h("p", {}, "This page is for whoever runs the server."),
    field("Operator’s token", input, "“meldhall moderate page” prints a link that holds it."),
    h("button", { class: "button primary" }, "Open"),
  );
}

function tabs() {
  const links = Object.entries(TABS).map(([name, { label }]) => {
    const href = `?show=${name}`;
    /** @param {Event} event */
    function onclick(event) {
      event.preventDefault();
      if (name !== tab) history.pushState({ token }, "", href);
      arrive();
    }
    return h("a", { href, onclick, "aria-current": name === tab ? "page" : null }, label);
  });
  return h("nav", { class: "tabs", "aria-label": "Keeping order" }, links);
}

function list() {
  if (!found) return !trouble && h("p", { class: "muted", role: "status" }, "Loading…");
  if (!found.items.length) return h("p", { class: "blank muted" }, TABS[tab].none);
  const items = found.items.map((item) => (tab === "record" ? actLine : reportCard)(item, reload));
  const onclick = () => {
    pages++;
    reload();
  };
  return [
    h("ol", { class: ["plain", tab === "record" ? "record" : "stack"], key: tab }, items),
    found.next && h("button", { class: "button", onclick }, "Show older ones"),
  ];
}

function unprompted() {
  const items = UNPROMPTED.map(([act, label]) =>
    h(
      "li",
      { class: "panel stack" },
      h("button", { class: ["button", ACTS[act].danger && "danger"], onclick: () => openAct(act, reload) }, label),
      h("p", { class: "muted small" }, ACTS[act].effect),
    ),
  );
  return [
    h("ul", { class: "columns plain" }, items),
    h("p", { class: "muted" }, "To undo an act, find it in the record."),
    h("p", {}, h("a", { href: `/clubs#${encodeURIComponent(token)}` }, "Found a club, or act as a secretary of one")),
  ];
}

addEventListener("popstate", arrive);
addEventListener("online", reload);
document.addEventListener("visibilitychange", () => document.hidden || reload());
// A new report would move the others from under a finger, so only an empty list is looked at again unasked.
setInterval(() => document.hidden || found?.items.length || reload(), LOOK_EVERY_MS);
arrive();
