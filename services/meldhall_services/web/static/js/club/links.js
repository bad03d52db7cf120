/** The links to clubs that this device has been given, and those that the account has claimed. */

import { asAccount, signedIn } from "../account/session.js";
import { forget, load, save, savedNames } from "../browser/storage.js";
import { isHex } from "../fair/bytes.js";
import { newSeed } from "../fair/keys.js";
import { get, Problem, post } from "../server/api.js";

/** @typedef {Schemas["Membership"]} Membership */
/** @typedef {Membership["office"]} Office */
/**
 * `seed` signs a member's moves, and goes with the link to their other devices. Of a link that is claimed only the
 * `account` is kept, so that signing out leaves nothing that opens it.
 * @typedef {{token?: string, seed?: string, carried?: boolean, account?: string}} Kept
 */

/** @param {string} club @param {Office} office */
const nameOf = (club, office) => `club:${club}:${office}`;

/** @param {string} club @param {Office} office @returns {Kept | null} */
export function keptLink(club, office) {
  const kept = load(nameOf(club, office));
  return kept?.token || (kept?.account && kept.account === signedIn()?.id) ? kept : null;
}

/** @param {string} club @param {Office} office */
export function forgetLink(club, office) {
  forget(nameOf(club, office));
}

/** The ids of the clubs to which this device has a link, the latest first. */
export function ownClubs() {
  const names = savedNames(/^club:[^:]+:(member|secretary)$/).map((name) => name.split(":"));
  return [
    ...new Set(
      names.filter(([, club, office]) => keptLink(club, /** @type {Office} */ (office))).map(([, club]) => club),
    ),
  ];
}

/** Returns whether it will outlast the page. @param {Membership} held @param {string} [seed] that came from another device */
export function keepLink({ club, office, claimed, token }, seed) {
  if (claimed) return save(nameOf(club, office), { account: signedIn()?.id });
  const earlier = keptLink(club, office);
  const own = earlier?.token === token ? earlier : { token, seed: newSeed() };
  return save(nameOf(club, office), isHex(seed, 32) ? { token, seed, carried: true } : own);
}

/** The account's, each with a token for this device. */
export async function accountLinks() {
  /** @type {Membership[]} */
  const held = signedIn() ? await asAccount((token) => get("/v1/account/clubs", { token })) : [];
  for (const each of held) if (!keptLink(each.club, each.office)?.token) keepLink(each);
  return held;
}

/**
 * Whose link this device has: the one that was just opened, else the one that it kept, else the account's. A link that
 * is refused gives its `problem`, and does not displace a good one. `lasts` says that the device has remembered it.
 * @param {string} club @param {Office} office @param {string | null} [given] what followed the `#`
 * @returns {Promise<{held?: Membership, problem?: Problem, lasts?: boolean}>}
 */
export async function findLink(club, office, given) {
  const [opened, seed] = given?.split("~") ?? [];
  const kept = keptLink(club, office)?.token;
  /** @type {Problem | undefined} */
  let problem;
  /** @param {unknown} error */
  function note(error) {
    if (!(error instanceof Problem)) throw error;
    problem ??= error;
    return error;
  }
  for (const token of new Set([opened, kept].filter(Boolean))) {
    /** @type {Membership | Problem} */
    const held = await get(`/v1/clubs/${club}/me`, { token }).catch(note);
    if (held instanceof Problem) {
      if (held.passing || held.status >= 500) return { problem: held };
      if (token === kept) forgetLink(club, office);
    } else if (held.office === office)
      return { held, problem, lasts: keepLink(held, token === opened ? seed : undefined) };
  }
  const claimed = await accountLinks().catch(note);
  if (claimed instanceof Problem) return { problem };
  const held = claimed.find((each) => each.club === club && each.office === office);
  if (!held && signedIn()) forgetLink(club, office);
  return { held, problem: held && problem?.code === "link_claimed" ? undefined : problem, lasts: true };
}

/** @param {Membership} link @returns {Promise<Membership>} */
export async function claimLink({ club, token }) {
  const held = await asAccount((account) => post(`/v1/clubs/${club}/claim`, { account }, { token }));
  keepLink(held);
  return held;
}
