/** A seat's checks on the table's page: it runs them on each frame, and keeps the shield and its dialog up to date. */

import { Ceremony } from "../fair/ceremony.js";
import { isCarried, markCarried } from "../fair/other-device.js";
import { requireLeafOf } from "../fair/proof.js";
import { SentMoves } from "../fair/sent-moves.js";
import { ProofWatch } from "../ledger/proof-watch.js";
import { fillDialog, openDialog, toast } from "../ui/dialogs.js";
import { fairnessButton, fairnessSheet, fairnessWarnings, NO_SIGNATURES } from "./fairness.js";

export class Shield {
  /** @type {View | undefined} */
  #view;
  /** @type {ProofWatch | undefined} */
  #watch;
  /** @type {HTMLDialogElement | undefined} */
  #dialog;
  #findings = "";
  #toldUnsigned = false;

  /** @param {import("../fair/seats.js").HeldSeat} held @param {() => void} redraw */
  constructor(held, redraw) {
    this.redraw = redraw;
    this.ceremony = new Ceremony(held, () => this.#heed());
    this.sentMoves = new SentMoves(held);
  }

  /** @param {Frame} frame */
  hear(frame) {
    this.#view = frame.view;
    this.sentMoves.hear(frame);
    this.ceremony.hear(frame);
  }

  /** @param {View} view */
  button(view) {
    return fairnessButton(this.#checks(view), () => {
      this.#dialog = openDialog(fairnessSheet(this.#checks(view)));
      this.#watch?.look();
    });
  }

  /** @param {View} view */
  warnings(view) {
    return fairnessWarnings(this.#checks(view), () => {
      markCarried(view.id, Number(view.seat));
      this.redraw();
    });
  }

  /** @param {View} view @returns {import("./fairness.js").Checks} */
  #checks(view) {
    const foreign = this.sentMoves.unsigned.size;
    return { view, ceremony: this.ceremony, watch: this.#watch, foreign, carried: isCarried(view) };
  }

  /** The checks run behind the feed, and only a change in their findings needs the table drawn again. */
  #heed() {
    const { fault, entropyUsed, signaturesChecked, signs, lacksKey, moves } = this.ceremony;
    this.#watch ??= this.#lookInLedger();
    const [view, watch] = [this.#view, this.#watch];
    if (view && this.#dialog?.open) fillDialog(this.#dialog, fairnessSheet(this.#checks(view)));
    if (!signaturesChecked && entropyUsed && view?.hand_number === 1 && !this.#toldUnsigned) {
      this.#toldUnsigned = true;
      toast(NO_SIGNATURES);
    }
    const own = [
      fault,
      entropyUsed,
      signaturesChecked,
      signs,
      lacksKey,
      moves.forgeries.length,
      !moves.counts.unsigned,
    ];
    const findings = `${[own, watch?.fault, watch?.overdue, watch?.keyChanged, !watch?.inclusion]}`;
    if (findings === this.#findings) return;
    this.#findings = findings;
    this.redraw();
  }

  /** Once the page has checked the log to its end. */
  #lookInLedger() {
    const { leaf: told, last, keys, held } = this.ceremony;
    if (!told || last?.type !== "match_ended") return undefined;
    const requireLeaf = (/** @type {Json} */ leaf) => requireLeafOf(leaf, told.fields(), last);
    return new ProofWatch({ api: `/v1/tables/${held.table}`, keys: [...keys], requireLeaf }, () => this.#heed());
  }
}
