/** The lobby's few tournaments: those under way, then the latest to have closed. */

import { get } from "../../server/api.js";
import { byId, h, patch } from "../../ui/dom.js";
import { listing, noneUnderWay } from "../listing.js";

const REFRESH_MS = 5_000;
const MOST = 3;

/** After a failure the list stays as it was. */
async function fill() {
  const asked = ["live", "ended"].map((status) => get(`/v1/tournaments?status=${status}&limit=${MOST}`));
  /** @type {Schemas["TournamentSummaryPage"][] | null} */
  const pages = await Promise.all(asked).catch(() => null);
  if (!pages) return;
  const items = pages.flatMap((page) => page.items).slice(0, MOST);
  patch(byId("tournaments"), items.length ? h("div", { class: "columns" }, items.map(listing)) : noneUnderWay());
}

setInterval(() => document.hidden || fill(), REFRESH_MS);
fill();
