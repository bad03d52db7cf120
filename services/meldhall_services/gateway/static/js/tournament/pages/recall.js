/** On a table's page: fetches a player who is still there when their next table is ready. */

import { get } from "../../kit/api.js";
import { byId } from "../../kit/dom.js";
import { escortTo } from "../holder.js";

const LOOK_MS = 5_000;
const MS_A_PLAYER = 20; // a full hall asks less often

const { table = "" } = byId("table").dataset;
const { tournament } = byId("recall").dataset;
const escort = escortTo(table);
let wait = LOOK_MS;
let timer = 0;

/** It asks now and then rather than follow the feed, which would hold a second connection all match. */
async function look() {
  if (!escort || document.hidden) return;
  clearTimeout(timer);
  timer = setTimeout(look, wait);
  try {
    /** @type {Me} */
    const me = await get(`/v1/tournaments/${tournament}/me`, { token: escort.token });
    if (me.seat && me.seat.table !== table && !escortTo(me.seat.table)) location.assign(escort.back);
    wait = LOOK_MS + me.tournament.players * MS_A_PLAYER;
    if (me.tournament.status === "closed") clearTimeout(timer);
  } catch (error) {
    if (/** @type {import("../../kit/api.js").Problem} */ (error).code === "link_replaced")
      location.assign(escort.back);
  }
}

timer = setTimeout(look, wait);
document.addEventListener("visibilitychange", look);
