/** On a table's page: fetches a player who is still there when their next table is ready. */

import { get } from "../../kit/api.js";
import { byId } from "../../kit/dom.js";
import { escortTo } from "../holder.js";

const LOOK_MS = 5_000;

const { table = "", tournament } = byId("table").dataset;
const escort = escortTo(table);

/** It asks now and then rather than follow the feed, which would hold a second connection all match. */
async function look() {
  if (!escort || document.hidden) return;
  try {
    /** @type {Me} */
    const me = await get(`/v1/tournaments/${tournament}/me`, { token: escort.token });
    if (me.seat && me.seat.table !== table && !escortTo(me.seat.table)) location.assign(escort.back);
    if (me.tournament.status === "closed") clearInterval(timer);
  } catch (error) {
    if (/** @type {import("../../kit/api.js").Problem} */ (error).code === "link_replaced")
      location.assign(escort.back);
  }
}

const timer = setInterval(look, LOOK_MS);
document.addEventListener("visibilitychange", look);
