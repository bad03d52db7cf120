/** The secretary's token, and the changes that are sent with it. The operator's will do too. */

import { onSession } from "../../account/session.js";
import { hideToken, tokenInAddress } from "../../browser/address.js";
import { get, post } from "../../server/api.js";
import { banner, link } from "../../tournament/layout.js";
import { messageOf } from "../../ui/dialogs.js";
import { patch } from "../../ui/dom.js";
import { findLink } from "../links.js";
import { api, club, home, refresh, root } from "../page.js";

export let token = "";
/** Undefined for the operator. @type {Schemas["Membership"] | undefined} */
export let secretary;

/** Whether this browser may run the club; if not, the page says so. The operator's token lasts only as long as this tab's history. */
export async function admitted() {
  /** @type {string | null} */
  const given = tokenInAddress() ?? history.state?.token ?? null;
  const byOperator = given && !given.startsWith("secretary.");
  const found = byOperator
    ? await get(`${api}/links?office=secretary`, { token: given }).then(
        () => null,
        (problem) => ({ problem, held: undefined, lasts: false }),
      )
    : await findLink(club, "secretary", given);
  secretary = found?.held;
  if (found && !secretary) {
    const advice =
      "Open a secretary’s link. If yours is lost, another secretary or the server’s operator can give you a new one.";
    const words = [
      found.problem && `${messageOf(found.problem)}. `,
      found.problem?.passing ? "Reload in a moment." : advice,
    ];
    patch(
      root,
      banner({
        title: "This page is the secretary’s",
        words,
        actions: link("See the club’s page", home, "primary"),
        held: true,
      }),
    );
    return false;
  }
  token = secretary?.token ?? given ?? "";
  hideToken();
  if (!found?.lasts) history.replaceState({ token }, "");
  onSession(() => location.reload());
  return true;
}

/** The address of another of the secretary's pages, with any token that the device has not kept. @param {string} part */
export function secretaryPage(part) {
  return `${home}/${part}${history.state?.token ? `#${encodeURIComponent(token)}` : ""}`;
}

/** @param {string} route @param {unknown} body @param {string} key */
export async function change(route, body, key) {
  try {
    return await post(`${api}/${route}`, body, { token, key });
  } finally {
    await refresh();
  }
}
