/** What the fair-deal ceremony found, for the player. */

import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { finding } from "../ui/panels.js";
import { download } from "../ui/share.js";
import { counted } from "../ui/words.js";

/** @import {Ceremony} from "../fair/ceremony.js" */
/** The seat's moves that this browser did not send, and whether the player has a second device. @typedef {{moves: number, carried: boolean}} Elsewhere */

export const NO_SIGNATURES = crypto.subtle
  ? "This page checked no signature: this browser cannot check Ed25519."
  : "This page checked no signature: browsers cannot on plain HTTP.";

/** What the player must know before moving. @param {Ceremony} ceremony */
export function fairnessWarning({ fault, entropyUsed, held }) {
  if (fault) return h("p", { class: "notice bad", role: "alert" }, `Do not trust this game. ${fault}`);
  if (entropyUsed !== false || held.inherited) return null;
  const words = "Your randomness is not in this deal, so you have only the server’s word that it is fair.";
  return h("p", { class: "notice warn", role: "alert" }, words);
}

/** @param {Elsewhere} elsewhere @param {() => void} own says that the other device is the player's */
export function foreignWarning({ moves, carried }, own) {
  if (!moves || carried) return null;
  return h(
    "p",
    { class: "notice bad", role: "alert" },
    `${foreignWords(moves)} Somebody else may have your seat. `,
    h("button", { class: "button small", onclick: own }, "That was me"),
  );
}

/** @param {number} moves */
function foreignWords(moves) {
  return `${counted(moves, "move")} in your seat did not come from this browser.`;
}

/** @param {Ceremony} ceremony @param {Elsewhere} elsewhere */
export function fairnessButton(ceremony, elsewhere) {
  const sound = ceremony.entropyUsed && ceremony.signaturesChecked && !elsewhere.moves;
  const alarming = ceremony.fault || (elsewhere.moves && !elsewhere.carried);
  const tone = alarming ? "bad" : sound ? "good" : ceremony.entropyUsed !== null && "warn";
  const props = {
    class: ["button quiet square seal", tone],
    "aria-label": "Fair deal",
    onclick: () => explain(ceremony, elsewhere),
  };
  return h("button", props, icon("shield"));
}

/** @param {Ceremony} ceremony @param {Elsewhere} elsewhere */
function explain(ceremony, { moves }) {
  const { held, fault, entropyUsed, signaturesChecked, checked } = ceremony;
  const absent = held.inherited
    ? "This seat was taken on another device. The audit says whether its randomness is in the deal."
    : "Your randomness is not in this deal.";
  const points = [
    entropyUsed !== null &&
      finding(
        entropyUsed,
        entropyUsed ? "Your own randomness is in every shuffle, so nobody chose the cards." : absent,
      ),
    finding(!fault, fault ?? `This page checked the hash chain of ${counted(checked, "entry", "entries")}.`),
    !fault && finding(signaturesChecked, signaturesChecked ? "Every signature holds." : NO_SIGNATURES),
    moves > 0 && finding(false, `${foreignWords(moves)} The play by play marks them.`),
  ];
  const file = `${held.table}-receipts.jsonl`;
  const keep = () => download(file, ceremony.receipts());
  openDialog({
    title: "Fair deal",
    body: [
      h("ul", { class: "findings plain" }, points),
      h(
        "p",
        { class: "muted small" },
        "Your receipts are signed entries that this browser kept. They expose a log that was rewritten later:",
      ),
      h("pre", {}, `meldhall verify ${held.table}.jsonl --receipt ${file}`),
    ],
    actions: [
      h("a", { class: "button", href: `/tables/${held.table}/audit` }, "Audit"),
      h("button", { class: "button primary", onclick: keep }, "Download receipts"),
    ],
  });
}
