/** All the tournaments: those under way, and those that have closed. */

import { get } from "../../server/api.js";
import { messageOf } from "../../ui/dialogs.js";
import { byId, h, patch } from "../../ui/dom.js";
import { emptyState } from "../../ui/empty.js";
import { listing, noneUnderWay } from "../listing.js";

const REFRESH_MS = 5_000;
const PAGE = 12;

/** A list that has been lengthened is no longer refreshed. @param {"live" | "ended"} status @param {() => Child} empty */
function keepList(status, empty) {
  /** @type {Schemas["TournamentSummaryPage"]} */
  let shown = { items: [], next: null };
  let asked = 0;

  async function fill(more = false) {
    const turn = ++asked;
    let fault = "";
    try {
      const page = await get(`/v1/tournaments?status=${status}&limit=${PAGE}${more ? `&before=${shown.next}` : ""}`);
      if (turn !== asked) return;
      shown = { items: [...(more ? shown.items : []), ...page.items], next: page.next };
      if (more) clearInterval(timer);
    } catch (error) {
      fault = messageOf(error);
    }
    const button = h("button", { class: "button", onclick: () => fill(true) }, "More tournaments");
    patch(
      byId(status),
      shown.items.length ? h("div", { class: "columns" }, shown.items.map(listing)) : !fault && empty(),
      fault && h("p", { class: "notice warn" }, fault),
      shown.next && h("div", { class: "row" }, button),
    );
  }

  const timer = setInterval(() => document.hidden || fill(), REFRESH_MS);
  fill();
}

keepList("live", noneUnderWay);
keepList("ended", () => emptyState("No results yet", "A tournament that has closed stays here, with its standings."));
