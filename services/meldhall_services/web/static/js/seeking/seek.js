/** Following a seek, a challenge or an offer of a rematch to its table, and sitting down there. */

import { alertPlayer } from "../alerts/alert.js";
import { seatAddress, takeSeat } from "../fair/seats.js";
import { tableWords } from "../own-seats/turn-words.js";
import { bearer, Problem, post, uuid } from "../server/api.js";
import { follow } from "../server/feed.js";
import { messageOf } from "../ui/dialogs.js";

const WAIT_S = 20;
const PATIENCE_MS = (WAIT_S + 10) * 1000;
const RETRY_MS = 1_000;
const BRIEF_LIMIT_S = 5;
const CHIME_MS = 600; // leaving the page would cut it short

/** @type {Record<NonNullable<Schemas["SeekStanding"]["why"]>, string>} */
const ENDINGS = {
  cancelled: "It has been withdrawn.",
  gone: "It lapsed while this page was out of touch.",
  declined: "It was declined.",
  replaced: "You have made another since, in another tab or on another device.",
  did_not_come: "The table was called off while you were away.",
  called_off: "The other side did not come, so the table was called off.",
};

/**
 * @typedef {object} Wish
 * @property {(key: string) => Promise<Schemas["SeekMade"]>} make sends it, with that Idempotency-Key
 * @property {(keyof typeof ENDINGS)[]} [renewedAfter] the endings after which it is made again unnoticed
 * @property {(table: string) => void} [onTable] hears of the table at which everybody has sat
 */

/** A page follows one at a time. @type {Seek | undefined} */
let current;

export class Seek {
  /** Once it is `matched`, the player has a seat and the table waits for the rest. @type {"waiting" | "matched" | "ended"} */
  status = "waiting";
  since = Date.now();
  connected = true;
  /** Whether its last table was called off because somebody else did not come. */
  calledOff = false;
  /** Why it has ended, unless the player stopped it. `code` is the server's. @type {{code: string, words: string} | null} */
  ending = null;
  /** The table, while it waits for the rest. @type {View | null} */
  table = null;
  /** @type {Schemas["SeekMade"] | null} */
  #made = null;
  #key = uuid();
  /** @type {string | null} */
  #bot = null;
  #stopped = false;
  #asking = new AbortController();
  #lifetime = new AbortController();

  /** @param {Wish} wish @param {() => void} onChange */
  constructor(wish, onChange) {
    current?.stop();
    current = this;
    this.wish = wish;
    this.onChange = onChange;
    const { signal } = this.#lifetime;
    // A request that was held while the phone slept may never be answered.
    document.addEventListener("visibilitychange", () => document.hidden || this.#asking.abort(), { signal });
    addEventListener("online", () => this.#asking.abort(), { signal });
    addEventListener("pagehide", () => this.#end(null), { signal });
    this.#run();
  }

  /** A seat cannot be given back, so a table that is waiting is still gone to if everybody comes. */
  stop() {
    this.#stopped = true;
    if (this.status === "waiting") this.#end(null);
  }

  /** @param {string} bot the house bot that is to fill the other seats */
  takeBots(bot) {
    this.#bot = bot;
    this.#asking.abort();
  }

  get #over() {
    return this.#lifetime.signal.aborted;
  }

  async #run() {
    while (!this.#over) {
      try {
        this.#made ??= await this.wish.make(this.#key);
        if (this.#over) return this.#cancel();
        if (await this.#heed(await this.#ask(this.#made))) return;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (!isOutage(error)) return this.#end({ code: error.code, words: `${messageOf(error)}.` });
        this.#tell({ connected: false });
        await pause(Math.max(RETRY_MS, error.retryAfter * 1000));
      }
    }
  }

  /** @param {Schemas["SeekMade"]} made @returns {Promise<Schemas["SeekStanding"]>} */
  async #ask({ id, token }) {
    try {
      if (this.#bot) return await post(`/v1/seeks/${id}/bot`, { bot: this.#bot }, { token });
      const standing = await this.#hold(
        `/v1/seeks/${id}?wait=${this.connected && this.status === "waiting" ? WAIT_S : 0}`,
        token,
      );
      if (standing) this.#tell({ connected: true });
      return standing ?? { status: "waiting" };
    } catch (error) {
      if (!(error instanceof Problem) || ![401, 403, 404].includes(error.status)) throw error;
      await pause(RETRY_MS);
      return { status: "ended", why: "gone" }; // its token is no longer good; making another tells if the player's is
    }
  }

  /** Null if it was broken off, to be asked anew. @param {string} path @param {string} token */
  async #hold(path, token) {
    const asking = new AbortController();
    this.#asking = asking;
    const timer = setTimeout(() => asking.abort(), PATIENCE_MS);
    try {
      const response = await fetch(path, { headers: bearer(token), signal: asking.signal });
      if (!response.ok) throw await Problem.of(response);
      return /** @type {Schemas["SeekStanding"]} */ (await response.json());
    } catch (error) {
      if (asking.signal.aborted) return null;
      throw error instanceof Problem ? error : new Problem({ status: 0, code: "offline", detail: "No answer" });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Resolves to true once the page is on its way to the table. @param {Schemas["SeekStanding"]} standing */
  async #heed({ status, invitation, why = "gone" }) {
    if (this.#over) return false;
    if (invitation) return this.#sit(invitation);
    if (this.#stopped) this.#end(null);
    else if (status === "ended" && !this.wish.renewedAfter?.includes(why))
      this.#end({ code: why, words: ENDINGS[why] });
    else {
      if (status === "ended") [this.#made, this.#key] = [null, uuid()];
      this.#tell({ status: "waiting", table: null });
    }
    return false;
  }

  /** The page stays until everybody has sat, so that the seek can go on here if they do not. @param {string} invitation */
  async #sit(invitation) {
    this.#tell({ status: "matched", calledOff: false });
    const held = await takeSeat(invitation).catch((error) => this.#unlessCalledOff(error, invitation));
    if (!held) return false;
    const view = await untilSeated(held, (table) => this.#tell({ table }));
    if (view.ending?.how === "called_off") {
      this.#tell({ calledOff: true, table: view });
      return false;
    }
    this.wish.onTable?.(held.table);
    const href = seatAddress(held.table, held.seat);
    if (document.hidden) {
      await alertPlayer({ id: `found ${view.id}`, title: "Opponent found", body: tableWords(view, held.seat), href });
      await pause(CHIME_MS);
    }
    this.#made = null; // so that leaving does not cancel it
    if (!this.#over) location.assign(href);
    return true;
  }

  /** A seat is refused at a table that has just been called off. @param {unknown} error @param {string} invitation */
  async #unlessCalledOff(error, invitation) {
    if (!(error instanceof Problem) || isOutage(error) || !this.#made) throw error;
    if ((await this.#ask(this.#made)).invitation === invitation) throw error;
  }

  /** @param {Seek["ending"]} ending */
  #end(ending) {
    if (this.#over) return;
    this.#lifetime.abort();
    this.#asking.abort();
    this.#cancel();
    this.#tell({ status: "ended", ending, table: null });
  }

  #cancel() {
    if (!this.#made) return;
    const request = { method: "POST", headers: bearer(this.#made.token), keepalive: true };
    fetch(`/v1/seeks/${this.#made.id}/cancel`, request).catch(() => "it lapses by itself");
  }

  /** @param {Partial<Pick<Seek, "status" | "connected" | "calledOff" | "ending" | "table">>} news */
  #tell(news) {
    if (this.status === "ended") return;
    Object.assign(this, news);
    this.onChange();
  }
}

/**
 * Resolves to the first view in which everybody has sat, or the table has ended.
 * @param {import("../fair/seats.js").HeldSeat} held @param {(view: View) => void} onWaiting @returns {Promise<View>}
 */
function untilSeated({ table, token }, onWaiting) {
  return new Promise((resolve, onProblem) => {
    const onFrame = (/** @type {Frame} */ { view }) => {
      // A table that is short of somebody closes its seating a moment before it is called off.
      if (view.status !== "ended" && view.seats.some(({ sat }) => !sat)) return onWaiting(view);
      feed.stop();
      resolve(view);
    };
    const feed = follow(`/v1/tables/${table}/socket`, { token, onFrame, onProblem });
  });
}

/** Whether to go on trying. A limit that lasts is told instead. @param {Problem} problem */
function isOutage({ passing, status, retryAfter }) {
  return passing && (status !== 429 || retryAfter <= BRIEF_LIMIT_S);
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
