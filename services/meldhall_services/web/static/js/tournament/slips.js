/** Links as slips to print and cut up, twelve to a page. */

import { h } from "../ui/dom.js";
import { download } from "../ui/share.js";
import { chunks } from "./chunks.js";
import { button } from "./layout.js";

/** @typedef {{name: string, link: string | null, qr?: string | null}} Slip */

const A_PAGE = 12;

/** @param {Slip[]} slips @param {string} title @param {string} advice */
export function slipPages(slips, title, advice) {
  /** @param {Slip} slip */
  const item = ({ name, qr }) =>
    h(
      "li",
      {},
      h("p", { class: "clip" }, title),
      h("h2", { class: name.length > 24 && "long" }, name),
      h("img", { src: qr, alt: `The link of ${name} as a QR code` }),
      h("p", {}, advice),
    );
  return chunks(slips, A_PAGE).map((page) => h("ul", { class: "slips plain" }, page.map(item)));
}

/** @param {Slip[]} slips @param {string} id of what they open */
export function slipButtons(slips, id) {
  const list = () => download(`${id}-links.txt`, slips.map(({ name, link }) => `${name}\n${link}\n`).join("\n"));
  return h(
    "div",
    { class: "row" },
    button("Print", () => print(), "primary"),
    button("Save as a list", list),
  );
}
