/** A long list as pages, with a search by name. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { figure } from "../ui/words.js";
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
    /** @param {"first" | "back" | "next" | "last"} way @param {string} label @param {number} offset */
    const step = (way, label, offset) => {
      const idle = offset < 0 || offset >= count || offset === this.offset;
      const onclick = () => {
        if (idle) return;
        this.offset = offset;
        redraw();
        document.querySelector(".sections")?.scrollIntoView({ block: "nearest" });
      };
      return h("button", { class: "button square", "aria-label": label, "aria-disabled": idle, onclick }, icon(way));
    };
    const range = `${figure(this.offset + 1)}–${figure(Math.min(this.offset + this.size, count))} of ${figure(count)}`;
    return (
      count > this.size &&
      h(
        "nav",
        { class: "row pager", key: "pager", "aria-label": "Pages" },
        step("first", "First page", 0),
        step("back", "Previous page", this.offset - this.size),
        h("span", { class: "small", role: "status" }, range),
        step("next", "Next page", this.offset + this.size),
        step("last", "Last page", Math.floor((count - 1) / this.size) * this.size),
      )
    );
  }
}
