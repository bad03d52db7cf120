/** The ledger's page: how much it holds, who witnesses it, and the latest games in it. */

import { eraFindings } from "../ledger/findings.js";
import { get } from "../server/api.js";
import { gameTitle } from "../server/site.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { emptyState, nextStep } from "../ui/empty.js";
import { finding, panel, pending } from "../ui/panels.js";
import { ago, counted, figure } from "../ui/words.js";

/** @typedef {Schemas["Ledger"]} Ledger */

const REFRESH_MS = 10_000;
const LATEST = 10;
const UNLINKED = new Map([
  ["unlisted", "An unlisted game"],
  ["struck", "A player’s matches were struck from the ratings"],
  ["erased", "The operator erased a game or an account"],
]);

/** @param {Ledger} ledger */
function contents({ size, matches }) {
  if (!size) {
    const words = "The first game to end will be number 1, a second or two after its last move.";
    return emptyState("Nothing has finished yet", words, nextStep("Play a game", "/"));
  }
  const games = Object.entries(matches).sort((a, b) => b[1] - a[1]);
  const played = games.reduce((sum, [, count]) => sum + count, 0);
  const others = size - played;
  /** @param {string} name @param {number} count */
  const row = (name, count) =>
    h("tr", {}, h("th", { scope: "row" }, name), h("td", { class: "number" }, figure(count)));
  const rows = [
    ...games.map(([rules, count]) => row(gameTitle(rules), count)),
    others > 0 && row("Tournaments, seasons and others", others),
  ];
  return panel(counted(played, "finished game"), h("table", {}, h("tbody", {}, rows)));
}

/** @param {{index: number, leaf: Json}} entered */
function latestRow({ index, leaf: { type, stream, rules, rated, at } }) {
  const path = `/${type}s/${encodeURIComponent(stream)}`;
  const listed = ["table", "tournament", "season"].includes(type);
  const name = type === "table" ? `${gameTitle(rules)}${rated ? ", rated" : ""}` : `A ${type}`;
  const unlinked = UNLINKED.get(type) ?? "A note";
  return h(
    "tr",
    { key: index },
    h("td", { class: "muted" }, figure(index + 1)),
    h(
      "td",
      {},
      listed ? h("a", { href: type === "table" ? `${path}/replay` : path }, name) : unlinked,
      at && h("div", { class: "muted small" }, ago(at)),
    ),
    h("td", { class: "number" }, listed && h("a", { class: "button small", href: `${path}/audit` }, "Audit")),
  );
}

/** @param {Ledger} ledger */
function witnessPoints({ witnesses, size }) {
  if (!witnesses.length) return pending("This server names no witnesses, so nobody else vouches for its ledger.");
  return witnesses.map(({ name, vkey, size: seen }) => {
    const key = h("details", { class: "muted small" }, h("summary", {}, "Its key"), h("code", {}, vkey));
    const words = [
      h("b", {}, name),
      seen ? ` has witnessed it up to number ${figure(seen)}.` : " has witnessed nothing yet.",
      key,
    ];
    return seen === size && size ? finding(true, words) : pending(words);
  });
}

/** @param {Ledger} ledger @param {{index: number, leaf: Json}[]} latest */
function draw(ledger, latest) {
  const eras = eraFindings(ledger);
  patch(
    byId("ledger"),
    contents(ledger),
    latest.length > 0 && panel("The latest", h("table", {}, h("tbody", {}, latest.map(latestRow).reverse()))),
    panel(
      "Witnesses",
      h(
        "p",
        {},
        "A witness is another club’s computer, which signs the ledger only if all that it saw before is still there. The operator names them, so compare each key with the one that its club gives.",
      ),
      h("ul", { class: "findings plain" }, witnessPoints(ledger)),
    ),
    eras.length > 0 && panel("Earlier eras", h("ul", { class: "findings plain" }, eras)),
  );
  byId("vkey").textContent = ledger.vkey;
}

async function refresh() {
  if (document.hidden) return;
  try {
    /** @type {Ledger} */
    const ledger = await get("/v1/ledger");
    const { leaves } = await get(`/v1/ledger/leaves?from=${Math.max(0, ledger.size - LATEST)}&limit=${LATEST}`);
    draw(ledger, leaves);
  } catch (error) {
    patch(byId("ledger"), h("p", { class: "notice warn", role: "alert" }, messageOf(error)));
  }
}

document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MS);
refresh();
