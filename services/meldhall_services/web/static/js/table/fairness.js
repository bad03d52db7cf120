/** The shield: what this page found of the deal, the signatures and the ledger, for the player. */

import { bundleName } from "../fair/bundle.js";
import { receiptsOf } from "../fair/receipts.js";
import { bundleButton } from "../ledger/download.js";
import { ledgerFindings } from "../ledger/findings.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { finding } from "../ui/panels.js";
import { counted } from "../ui/words.js";

/**
 * @typedef {object} Checks
 * @property {View} view
 * @property {import("../fair/ceremony.js").Ceremony} ceremony
 * @property {import("../ledger/proof-watch.js").ProofWatch} [watch] once the match has ended
 * @property {number} foreign the seat's unsigned moves that this browser did not send
 * @property {boolean} carried whether the player has a second device
 */

export const NO_SIGNATURES = crypto.subtle
  ? "This page checked no signature, and signs no move: this browser has no Ed25519."
  : "This page checked no signature, and signs no move: browsers cannot on plain HTTP.";

/** For a browser that has the seat's token and not its key. @param {View} view */
export function keyLackingWords({ tournament, seat, seats }) {
  if (seats[Number(seat)].account) {
    return (
      "This browser cannot sign with this seat’s key, so it cannot move. On the device that sat down, open this " +
      "table’s menu, choose “Play on another device”, then “A link to this seat alone”, and open that link here."
    );
  }
  return (
    "This browser does not have the key that signs your moves, so it cannot move. On the device that sat down, " +
    "open this table’s menu, choose “Play on another device” and open that link here." +
    (tournament ? " If you cannot, ask the director for a new link." : "")
  );
}

/** What the player must know before moving. @param {Checks} checks @param {() => void} own says that the other device is the player's */
export function fairnessWarnings(checks, own) {
  const { view, ceremony, foreign, carried } = checks;
  /** @param {string} tone @param {Child[]} words */
  const notice = (tone, ...words) => h("p", { class: ["notice", tone], role: "alert" }, words);
  const alarm = alarmWords(checks);
  if (alarm) return notice("bad", `Do not trust this game. ${alarm}`);
  const leftOut = ceremony.entropyUsed === false && !ceremony.held.inherited;
  const wasMe = h("button", { class: "button small", onclick: own }, "That was me");
  return [
    ceremony.lacksKey && notice("warn", keyLackingWords(view)),
    leftOut &&
      notice("warn", "Your randomness is not in this deal, so you have only the server’s word that it is fair."),
    foreign > 0 && !carried && notice("bad", `${foreignWords(foreign)} Somebody else may have your seat. `, wasMe),
  ];
}

/** Empty unless the server is shown to be at fault. @param {Checks} checks */
function alarmWords({ view, ceremony, watch }) {
  const unproved = watch?.fault ? `Its proof from the ledger is false. ${watch.fault}` : "";
  return ceremony.fault || forgeryWords(view, ceremony) || unproved;
}

/** @param {View} view @param {Checks["ceremony"]} ceremony */
function forgeryWords(view, { moves }) {
  const [first, ...more] = moves.forgeries;
  if (!first) return "";
  const [seat, key] =
    first.seat === view.seat ? ["your seat", "your key"] : [view.seats[first.seat]?.name, "their key"];
  const others = more.length ? ` The like goes for ${counted(more.length, "later move")}.` : "";
  return `Entry ${first.seq} is a move for ${seat} that ${key} did not sign. ${first.why}${others}`;
}

/** @param {number} moves */
function foreignWords(moves) {
  return `${counted(moves, "unsigned move")} in your seat did not come from this browser.`;
}

/** Whether every move of the seat has been signed, and the next will be. @param {Checks} checks */
function isSigning({ view, ceremony }) {
  return ceremony.signs && !ceremony.moves.counts.unsigned && Boolean(view.signing);
}

/** @param {Checks} checks @param {() => void} onclick */
export function fairnessButton(checks, onclick) {
  const { ceremony, watch, foreign, carried } = checks;
  const unproved = watch && (watch.keyChanged || (watch.overdue && !watch.inclusion));
  const sound = ceremony.entropyUsed && ceremony.signaturesChecked && isSigning(checks) && !unproved;
  const alarming = alarmWords(checks) || (foreign && !carried);
  const tone = alarming ? "bad" : sound ? "good" : ceremony.entropyUsed !== null && "warn";
  const mark = icon(alarming ? "shieldAlert" : "shield");
  return h("button", { class: ["button quiet square seal", tone], "aria-label": "Fair deal", onclick }, mark);
}

/** @param {Checks} checks */
function signingFinding(checks) {
  const { view, ceremony } = checks;
  const { counts, handedToNoKey } = ceremony.moves;
  const forgery = forgeryWords(view, ceremony);
  if (forgery) return finding(false, forgery);
  if (ceremony.lacksKey) return finding(false, keyLackingWords(view));
  if (isSigning(checks)) {
    const sofar = counts.signed ? ` (${counted(counts.signed, "move")})` : "";
    return finding(true, `Your moves are signed with your own key${sofar}, so the server cannot make one up unseen.`);
  }
  if (!ceremony.signaturesChecked) return null; // which says it all
  const why = handedToNoKey
    ? "You handed this seat to a device that cannot sign"
    : view.signing
      ? `${counted(counts.unsigned, "move")} of yours went unsigned`
      : "This seat was taken without a key";
  return finding(false, `${why}, so nothing proves that ${counts.signed ? "all " : ""}its moves are yours.`);
}

/** The dialog behind the shield. @param {Checks} checks */
export function fairnessSheet(checks) {
  const { ceremony, watch, foreign } = checks;
  const { held, fault, entropyUsed, signaturesChecked, checked } = ceremony;
  const id = held.table;
  const absent = held.inherited
    ? "This seat was taken on another device. The audit says whether its randomness is in the deal."
    : "Your randomness is not in this deal.";
  const unaltered = `This page checked that the game’s log (${counted(checked, "entry", "entries")}) has not been altered`;
  const points = [
    entropyUsed !== null &&
      finding(
        entropyUsed,
        entropyUsed ? "Your own randomness is in every shuffle, so nobody chose the cards." : absent,
      ),
    finding(!fault, fault ?? `${unaltered}${signaturesChecked ? ", and the server’s signatures" : ""}.`),
    !fault && !signaturesChecked && finding(false, NO_SIGNATURES),
    !fault && signingFinding(checks),
    foreign > 0 && finding(false, `${foreignWords(foreign)} The play by play marks them.`),
    !fault && ledgerFindings(watch, "game"),
  ];
  return {
    title: "Fair deal",
    body: [
      h("ul", { class: "findings plain" }, points),
      h(
        "p",
        { class: "muted small" },
        "One download holds the log, your receipts and, after the match, the ledger’s proof. Drop it on ",
        h("a", { href: "/check" }, "the checking page"),
        ", which you can ",
        h("a", { href: "/check?download=1" }, "save"),
        ", or run:",
      ),
      h("pre", {}, `meldhall verify ${bundleName(id)}`),
    ],
    actions: [
      h("a", { class: "button", href: `/tables/${id}/audit` }, "Audit"),
      bundleButton({ id, api: `/v1/tables/${id}`, receipts: () => receiptsOf([id]), watch }),
    ],
  };
}
