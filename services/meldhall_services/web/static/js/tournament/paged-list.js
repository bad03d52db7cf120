/** A long list as pages, with a search by name. */

import { h } from "../ui/dom.js";
import { pager } from "../ui/pager.js";
import { redraw, view } from "./tournament.js";

const FEW_PLAYERS = 12; // so few need no search

/** Without case or accents, so that "zoe" finds Zoë. @param {string} text */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

export class PagedList {
  query = "";
  offset = 0;

  /** @param {number} size of a page */
  constructor(size) {
    this.size = size;
  }

  box(label = "Find a player") {
    /** @param {Event} event */
    const oninput = (event) => {
      this.query = /** @type {HTMLInputElement} */ (event.currentTarget).value;
      this.offset = 0;
      redraw();
    };
    const props = { type: "search", class: "finder", key: "finder", autocomplete: "off", value: this.query, oninput };
    return view.players > FEW_PLAYERS && h("input", { ...props, placeholder: label, "aria-label": label });
  }

  /** @param {{name: string}} someone */
  matches = ({ name }) => !this.query || folded(name).includes(folded(this.query));

  /** @template T @param {T[]} items */
  page(items) {
    if (this.offset >= items.length) this.offset = 0;
    return items.slice(this.offset, this.offset + this.size);
  }

  /** @param {number} count of all the items */
  pager(count) {
    if (!count && this.query) return h("p", { class: "nothing muted", role: "status" }, "Nobody has that name.");
    return pager(this, count, (offset) => {
      this.offset = offset;
      redraw();
    });
  }
}
