/** What the ledger's leaf must say of a table, worked out from its log as `table/leaf.py` does. */

/** @typedef {{account?: string, bot_account?: boolean}} Holder */

export class TableLeaf {
  /** Who has sat in each seat. @type {Map<number, Holder>} */
  #holders = new Map();
  #dealt = false;
  #hasResult = true;
  /** @type {number[] | undefined} */
  #places;

  /** @param {Entry} first */
  constructor({ data: opened }) {
    this.opened = opened;
  }

  /** Give it each entry in turn. @param {Entry} entry */
  take({ type, data }) {
    const { seats, tournament } = this.opened;
    if (type === "sat") this.#holders.set(data.seat, data.account || data.name ? data : seats[data.seat]);
    if (type === "link_replaced" && this.#holders.has(data.seat)) this.#holders.set(data.seat, seats[data.seat]);
    if (type === "dealt") this.#dealt = true;
    if (type === "annulled" || (type === "abandoned" && !tournament)) this.#hasResult = false;
    if (type === "match_ended") this.#places = data.places;
  }

  /** That the game has ratings and its options are the standard ones is taken from `rated` in the opening. */
  fields() {
    const { rules, rated, clock, unlisted } = this.opened;
    /** @type {Player[]} */
    const seats = this.opened.seats;
    const players = seats.map((_, seat) => this.#holders.get(seat)?.account ?? null);
    const bots = seats.map(({ bot }, seat) =>
      players[seat] && this.#holders.get(seat)?.bot_account ? "account" : (bot ?? null),
    );
    const people = players.filter((_, seat) => !seats[seat].bot);
    const allAccounts = people.every(Boolean) && new Set(people).size === people.length;
    const counts = Boolean(rated && clock && !unlisted && this.#dealt && this.#hasResult && allAccounts);
    return { type: "table", rules, places: this.#places, players, bots, rated: counts };
  }
}
