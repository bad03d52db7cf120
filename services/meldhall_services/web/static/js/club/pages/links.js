/** The members' links as slips to print and cut up. */

import { get } from "../../server/api.js";
import { link, nothing } from "../../tournament/layout.js";
import { slipButtons, slipPages } from "../../tournament/slips.js";
import { messageOf } from "../../ui/dialogs.js";
import { h, patch } from "../../ui/dom.js";
import { loopbackWarning } from "../../ui/share.js";
import { counted, figure } from "../../ui/words.js";
import { byName } from "../members.js";
import { api, club, root } from "../page.js";
import { admitted, secretaryPage, token } from "../secretary/access.js";

const ADVICE = "Scan it with your phone, and keep it. It is yours alone, for all the club’s events.";

/** @param {Child[]} body */
function frame(...body) {
  const back = link("Back to the club", secretaryPage("manage?show=members"), "small");
  patch(root, h("header", { class: "title" }, h("h1", {}, "Members’ links"), back), body);
}

async function fetchLinks() {
  /** @type {Schemas["ClubLink"][]} */
  const links = [];
  for (let all = Infinity; links.length < all; ) {
    /** @type {Schemas["ClubLinks"]} */
    const page = await get(`${api}/links?qr=true&offset=${links.length}`, { token });
    links.push(...page.links);
    all = page.people;
    frame(h("p", { role: "status" }, `Making the codes: ${figure(links.length)} of ${figure(all)}…`));
  }
  return links.filter((each) => each.link).sort(byName);
}

/** @param {Schemas["ClubLink"][]} links */
function draw(links) {
  const slips = links.filter(({ claimed }) => !claimed);
  const pages = slipPages(slips, root.dataset.name ?? "", ADVICE);
  const claimed = links.length - slips.length;
  const words = [
    `${counted(slips.length, "slip")} on ${counted(pages.length, "page")}, by name. Whoever has a slip can play as that member.`,
    claimed > 0 && ` ${counted(claimed, "member")} with an account ${claimed > 1 ? "need" : "needs"} none.`,
  ];
  if (!slips.length) return frame(nothing("No member needs a link."));
  frame(
    loopbackWarning(`${slips[0].link}`),
    h("div", { class: "stack controls" }, h("p", {}, words), slipButtons(slips, club)),
    pages,
  );
}

if (await admitted()) {
  fetchLinks().then(draw, (error) => frame(h("p", { class: "notice bad", role: "alert" }, messageOf(error))));
}
