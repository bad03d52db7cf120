/** All of a club's members at once, for a form that chooses among them. */

import { get } from "../server/api.js";

const MOST_MEMBERS = 2_000;
const alphabet = new Intl.Collator(undefined, { numeric: true });

/** By name, with those who have left. @param {string} club */
export async function allMembers(club) {
  /** @type {Schemas["MemberList"]} */
  const { items } = await get(`/v1/clubs/${club}/members?limit=${MOST_MEMBERS}`);
  return items.sort(byName);
}

/** @param {{name: string}} one @param {{name: string}} other */
export function byName(one, other) {
  return alphabet.compare(one.name, other.name);
}
