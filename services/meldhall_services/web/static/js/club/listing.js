/** A club in a list. */

import { h } from "../ui/dom.js";
import { emptyState } from "../ui/empty.js";
import { counted } from "../ui/words.js";
import { keptLink } from "./links.js";

/** @typedef {Pick<Schemas["ClubSummary"], "id" | "name" | "members" | "season">} Listed */

/** @param {Listed} club @param {string} [operator] their token, with which it opens as for a secretary */
export function listing({ id, name, members, season }, operator) {
  const [isMember, isSecretary] = [keptLink(id, "member"), keptLink(id, "secretary")];
  const role = isSecretary ? "Secretary" : operator ? "Manage" : isMember && "Member";
  const part = isSecretary ? !isMember && "/manage" : operator && `/manage#${encodeURIComponent(operator)}`;
  return h(
    "a",
    { class: "listing panel", key: id, href: `/clubs/${id}${part || ""}` },
    h(
      "div",
      { class: "row apart" },
      h("h3", { class: "clip" }, name),
      role && h("span", { class: "badge good" }, role),
    ),
    h(
      "div",
      { class: ["clip", season && "won"] },
      season ? ["Under way: ", h("bdi", {}, season)] : "No season is running",
    ),
    h("div", { class: "muted small" }, counted(members, "member")),
  );
}

/** @param {Schemas["ClubView"]} club @returns {Listed} */
export function asListed(club) {
  return { ...club, season: club.seasons.find(({ ended }) => !ended)?.name ?? null };
}

/** @param {Child} step towards founding one */
export function noClubs(step) {
  return emptyState("There is no club here yet", "Each club is listed here, with its members and its season.", step);
}
