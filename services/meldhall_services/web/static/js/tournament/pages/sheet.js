/** The personal links as slips to print and cut up, twelve to a page. */

import { get } from "../../server/api.js";
import { messageOf } from "../../ui/dialogs.js";
import { byId, h, patch } from "../../ui/dom.js";
import { checkField } from "../../ui/forms.js";
import { loopbackWarning } from "../../ui/share.js";
import { counted, figure } from "../../ui/words.js";
import { addresses, admitted, token } from "../director/orders.js";
import { link, nothing } from "../layout.js";
import { slipButtons, slipPages } from "../slips.js";
import { api, home, id } from "../tournament.js";

const ADVICE = "Scan it with the phone that you will play on. It is yours alone, for every round.";

const root = byId("event");
const title = root.querySelector("h1")?.textContent ?? "";
/** @type {PersonalLink[]} */
const links = [];
let everyone = false;

/** @param {Child[]} body */
function frame(...body) {
  const back = link("Back to the console", `${home}/direct`, "small");
  patch(root, h("header", { class: "title" }, h("h1", {}, "Personal links"), back), body);
}

function draw() {
  const shown = links.filter(({ claimed }) => everyone || !claimed);
  const pages = slipPages(shown, title, ADVICE);
  const onchange = () => {
    everyone = !everyone;
    draw();
  };
  const words = `${counted(shown.length, "slip")} on ${counted(pages.length, "page")}, by name. Cut them up: the first device to claim a link keeps it.`;
  frame(
    loopbackWarning(addresses.page),
    h(
      "div",
      { class: "stack controls" },
      shown.length > 0 && [h("p", {}, words), slipButtons(shown, id)],
      links.some(({ claimed }) => claimed) &&
        checkField("Include links that are in use", h("input", { type: "checkbox", onchange })),
      !shown.length &&
        nothing(links.length ? "Everyone has opened their link." : "Nobody who needs a link has entered yet."),
    ),
    pages,
  );
}

async function fetchLinks() {
  for (let all = Infinity; links.length < all; ) {
    const page = await get(`${api}/links?qr=true&offset=${links.length}`, { token });
    links.push(...page.links);
    all = page.players;
    frame(h("p", { role: "status" }, `Making the codes: ${figure(links.length)} of ${figure(all)}…`));
  }
  links.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}

if (await admitted()) {
  fetchLinks().then(draw, (error) => frame(h("p", { class: "notice bad", role: "alert" }, messageOf(error))));
}
