/** Sending a seat's moves, one at a time, so that a double tap moves once. */

import { noteSent } from "../fair/sent-moves.js";
import { meansToMove, moveRequest } from "../fair/signing.js";
import { Problem, post } from "../server/api.js";
import { toast } from "../ui/dialogs.js";
import { withSigns } from "./cards.js";
import { screenDoubleTaps } from "./double-taps.js";
import { keyLackingWords } from "./fairness.js";

const FRAME_WITHIN_MS = 2_000;

export class MoveSender {
  /** The seq of the view that the last move answers, unless that move was refused. */
  #answered = -1;
  #seen = 0;
  #noteMove = screenDoubleTaps();

  /** @param {import("../fair/seats.js").HeldSeat} held @param {{redraw: () => void, reconnect: () => void}} page */
  constructor(held, page) {
    this.held = held;
    this.page = page;
  }

  get busy() {
    return this.#answered >= this.#seen;
  }

  /** @param {View} view */
  follow(view) {
    this.#seen = view.seq;
  }

  /** Resolves to whether the move was made. @param {string} move @param {View} view that it answers */
  async send(move, view) {
    const after = view.seq;
    if (this.busy) return false;
    this.#noteMove();
    this.#answered = after;
    this.page.redraw();
    try {
      const { seq } = await this.#post(move, view);
      setTimeout(() => this.#seen < seq && this.page.reconnect(), FRAME_WITHIN_MS);
      return true;
    } catch (error) {
      if (this.#answered === after) this.#answered = -1;
      if (!(error instanceof Problem)) throw error;
      const stale = error.code === "stale";
      toast(stale ? "The table moved on before your move arrived. Look again." : withSigns(error.message));
      if (stale || error.passing) this.page.reconnect();
      return false;
    } finally {
      this.page.redraw();
    }
  }

  /** It need not wait for a move that is on its way. @param {View} view */
  resign(view) {
    return this.#post("resign", view).catch(toast);
  }

  /** @param {string} move @param {View} view */
  async #post(move, view) {
    const { held } = this;
    const means = await meansToMove(held, view);
    if (!means) throw new Problem({ status: 409, code: "no_key", detail: keyLackingWords(view) });
    noteSent(held, { after: view.seq, move });
    return post(`/v1/tables/${held.table}/moves`, await moveRequest(held, view, move, means), { token: held.token });
  }
}
