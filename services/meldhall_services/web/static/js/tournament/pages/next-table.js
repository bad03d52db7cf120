/** On a table's page: fetches a player who is still there when their next table is ready. */

import { get } from "../../server/api.js";
import { toast } from "../../ui/dialogs.js";
import { byId } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { arrivalAt } from "../player-storage.js";

const LOOK_MS = 5_000;
const MS_A_PLAYER = 20; // a full hall asks less often
const READING_MS = 30_000;
const TICK_MS = 1_000; // longer than a sheet takes to open

const { table = "" } = byId("table").dataset;
const { tournament } = byId("next-table").dataset;
let wait = LOOK_MS;
let timer = 0;
let fetching = false;

/** It asks now and then rather than follow the feed, which would hold a second connection all match. */
async function look() {
  const arrival = arrivalAt(table);
  if (!arrival || document.hidden) return;
  clearTimeout(timer);
  timer = setTimeout(look, wait);
  try {
    /** @type {Me} */
    const me = await get(`/v1/tournaments/${tournament}/me`, { token: arrival.token });
    if (me.seat?.open && me.seat.table !== table && !arrivalAt(me.seat.table))
      await fetchTo(me.seat.table, arrival.back);
    wait = LOOK_MS + me.tournament.players * MS_A_PLAYER;
    if (me.tournament.status === "closed") clearTimeout(timer);
  } catch (error) {
    if (/** @type {import("../../server/api.js").Problem} */ (error).code === "link_replaced")
      location.assign(arrival.back);
  }
}

/**
 * The last to finish have only just been shown their score sheet. They go when they close it, or once they have had
 * time to read it, which is at most half of the time that is left to sit.
 * @param {string} next the table @param {string} back the player's page, which leads to it
 */
async function fetchTo(next, back) {
  /** @type {View} */
  const { deadline, now } = await get(`/v1/tables/${next}`);
  if (fetching) return;
  fetching = true;
  const reading = Math.min(READING_MS, ((deadline ?? Infinity) - now) / 2);
  if (reading < TICK_MS) return location.assign(back);
  const leavesAt = Date.now() + reading; // the steady clock may stop while a phone sleeps
  toast(`Your next table is ready. You will be taken there within ${counted(Math.ceil(reading / 1000), "second")}.`);
  const ticker = setInterval(() => {
    if (document.querySelector("dialog[open]") && Date.now() < leavesAt) return;
    clearInterval(ticker);
    location.assign(back);
  }, TICK_MS);
}

timer = setTimeout(look, wait);
document.addEventListener("visibilitychange", look);
