/** The lobby's clubs: one's own at the top, and the newest further down. */

import { get } from "../../server/api.js";
import { byId, h, patch } from "../../ui/dom.js";
import { nextStep } from "../../ui/empty.js";
import { ownClubs } from "../links.js";
import { asListed, listing, noClubs } from "../listing.js";

const FIRST = 3;

/** @param {import("../listing.js").Listed[]} clubs */
const columns = (clubs) =>
  h(
    "div",
    { class: "columns" },
    clubs.map((club) => listing(club)),
  );

async function showNewest() {
  const page = await get(`/v1/clubs?limit=${FIRST}`).catch(() => null);
  if (page) patch(byId("clubs"), page.items.length ? columns(page.items) : noClubs(nextStep("Start a club", "/clubs")));
}

async function showOwn() {
  const asked = ownClubs()
    .slice(0, FIRST)
    .map((id) => get(`/v1/clubs/${id}`).then(asListed, () => []));
  const own = (await Promise.all(asked)).flat();
  byId("own-clubs").hidden = !own.length;
  patch(byId("own-clubs"), own.length > 0 && [h("h2", {}, own.length > 1 ? "Your clubs" : "Your club"), columns(own)]);
}

showNewest();
showOwn();
