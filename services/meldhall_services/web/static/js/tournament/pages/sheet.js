/** The personal links as slips to print and cut up, twelve to a page. */

import { get } from "../../server/api.js";
import { messageOf } from "../../ui/dialogs.js";
import { byId, h, patch } from "../../ui/dom.js";
import { checkField } from "../../ui/forms.js";
import { download, loopbackWarning } from "../../ui/share.js";
import { counted, figure } from "../../ui/words.js";
import { chunks } from "../chunks.js";
import { addresses, admitted, token } from "../director/orders.js";
import { button, link, nothing } from "../layout.js";
import { api, home, id } from "../tournament.js";

const A_PAGE = 12;

const root = byId("event");
const title = root.querySelector("h1")?.textContent ?? "";
/** @type {PersonalLink[]} */
const links = [];
let everyone = false;

/** @param {PersonalLink} personal */
function slip({ player, name, qr }) {
  return h(
    "li",
    { key: player },
    h("p", { class: "clip" }, title),
    h("h2", { class: name.length > 24 && "long" }, name),
    h("img", { src: qr, alt: `The link of ${name} as a QR code` }),
    h("p", {}, "Scan it with the phone that you will play on. It is yours alone, for every round."),
  );
}

/** @param {Child[]} body */
function frame(...body) {
  const back = link("Back to the console", `${home}/direct`, "small");
  patch(root, h("header", { class: "title" }, h("h1", {}, "Personal links"), back), body);
}

function draw() {
  const shown = links.filter(({ claimed }) => everyone || !claimed);
  const pages = chunks(shown, A_PAGE);
  const list = () => download(`${id}-links.txt`, shown.map(({ name, link }) => `${name}\n${link}\n`).join("\n"));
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
      shown.length > 0 && [
        h("p", {}, words),
        h(
          "div",
          { class: "row" },
          button("Print", () => print(), "primary"),
          button("Save as a list", list),
        ),
      ],
      links.some(({ claimed }) => claimed) &&
        checkField("Include links that are in use", h("input", { type: "checkbox", onchange })),
      !shown.length &&
        nothing(links.length ? "Everyone has opened their link." : "Nobody who needs a link has entered yet."),
    ),
    pages.map((page) => h("ul", { class: "slips plain" }, page.map(slip))),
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
