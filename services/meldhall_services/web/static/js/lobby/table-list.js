/** A list of tables that keeps itself up to date. Those of people come before those of house bots alone. */

import { onHoldings } from "../own-seats/holdings.js";
import { get } from "../server/api.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h, patch } from "../ui/dom.js";
import { listing } from "./table-listing.js";

const REFRESH_MS = 5_000;
const LARGEST_PAGE = 100;

export class TableList {
  /** @type {TableSummary[]} */
  items = [];
  /** @type {Record<string, string>} */
  filters = {};
  asked = 0;

  /**
   * It is drawn in the element whose id is the status. Only one that `grows` offers more than `size` tables.
   * @param {"live" | "ended"} status @param {{size: number, grows?: boolean, empty?: () => Child}} looks
   */
  constructor(status, looks) {
    this.status = status;
    this.looks = looks;
    this.wanted = looks.size;
    const refresh = () => document.hidden || this.fill();
    document.addEventListener("visibilitychange", refresh);
    setInterval(refresh, REFRESH_MS);
    onHoldings(() => this.items.length && this.draw());
    refresh();
  }

  /** Reads the list afresh, with one table more than it shows, to know whether there are more. */
  async fill(wanted = this.wanted) {
    this.wanted = wanted;
    const asked = ++this.asked;
    try {
      const people = await this.find("people", wanted + 1);
      const bots = await this.find("bots", wanted + 1 - people.length);
      if (asked !== this.asked) return;
      this.items = [...people, ...bots];
      this.draw();
    } catch (error) {
      patch(byId(this.status), h("p", { class: "notice warn" }, messageOf(error)));
    }
  }

  /** @param {string} played_by @param {number} most */
  async find(played_by, most) {
    const query = new URLSearchParams({ status: this.status, played_by, ...this.filters });
    /** @type {TableSummary[]} */
    const found = [];
    while (found.length < most) {
      query.set("limit", `${Math.min(most - found.length, LARGEST_PAGE)}`);
      const page = await get(`/v1/tables?${query}`);
      found.push(...page.items);
      if (!page.next) break;
      query.set("before", page.next);
    }
    return found;
  }

  draw() {
    const { size, grows, empty } = this.looks;
    const listings = this.items.slice(0, this.wanted).map((table) => listing(table));
    const more = h("button", { class: "button", onclick: () => this.fill(this.wanted + size) }, "Show more");
    patch(
      byId(this.status),
      listings.length ? h("div", { class: "columns" }, listings) : empty?.(),
      grows && this.items.length > this.wanted && h("div", { class: "row" }, more),
    );
  }
}
