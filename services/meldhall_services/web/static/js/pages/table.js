/** Who is at a table's page: a player with a seat, the holder of an invitation, or a spectator. */

import { findSeat } from "../account/seats.js";
import { onSession, signedIn } from "../account/session.js";
import { openSignUp } from "../account/sign-up.js";
import { hideToken, tokenInAddress } from "../browser/address.js";
import { load, save } from "../browser/storage.js";
import { receiveSeat } from "../fair/other-device.js";
import { claimOf, knownSeat, ownSeat, seatAddress, takeSeat } from "../fair/seats.js";
import { refusalOf, setSeatOnPage } from "../own-seats/holdings.js";
import { delayInAddress } from "../table/broadcast.js";
import { LiveTable } from "../table/live.js";
import { messageOf } from "../ui/dialogs.js";
import { byId, h } from "../ui/dom.js";
import { field } from "../ui/forms.js";

const CUT_SHORT = "This link was cut short on its way to you. Ask for it again, and open the whole of it.";

/** The name of a seat whose host gave none. */
const UNNAMED = /^Player \d$/;

const root = byId("table");
const table = root.dataset.table ?? "";
const token = tokenInAddress();
const claim = claimOf(token ?? "");

/** @type {LiveTable} */
let live;

/** @param {import("../fair/seats.js").HeldSeat} held */
function play(held) {
  hideToken();
  history.replaceState({ seat: held.seat }, ""); // so that two tabs can hold two seats
  setSeatOnPage({ table, seat: held.seat });
  live?.stop();
  live = new LiveTable(root, table, { held });
  if (held.account) onSession(() => location.reload());
}

/** @param {string} words */
function warning(words) {
  return h("p", { class: "notice warn", role: "alert" }, words);
}

/** An invitation is used only by a tap, so that a link preview cannot use it up. @param {string} invitation */
function invite(invitation) {
  const { number } = claimOf(invitation);
  let refusal = "";
  let useless = "";
  let sitting = false;
  let followed = false;
  /** What a guest has typed, if they have. @type {string | undefined} */
  let typed;
  /** @param {string} [name] */
  const sit = (name) => {
    if (sitting) return;
    sitting = true;
    const seated = (/** @type {import("../fair/seats.js").HeldSeat} */ held) => {
      if (name) save("name", name);
      play(held);
    };
    takeSeat(invitation, undefined, name).then(seated, (error) => {
      [sitting, refusal] = [false, messageOf(error)];
      live.draw();
    });
  };
  /** @param {View} view */
  const welcome = ({ seats, status, rated }) => {
    const seat = seats[number];
    const own = ownSeat(table);
    const answerLost = knownSeat(invitation) && !refusal;
    const back = own && h("a", { class: "button primary", href: seatAddress(table, own.seat) }, "Back to my seat");
    if (status === "ended") return null;
    if (seat?.sat && seat.account === signedIn()?.id && !sitting && !followed) {
      followed = true; // the account has just sat down on another device
      findSeat(table).then(
        (found) => found?.held && play(found.held),
        () => "a reload tries again",
      );
      return null;
    }
    if (useless || !seat) return [warning(useless || CUT_SHORT), back];
    if (seat.sat && !answerLost) {
      const words = `The seat of ${seat.name} has been taken on another device or browser, so you are watching.`;
      return [warning(`${words} If that was not you, tell the host.`), back];
    }
    const another = own && own.seat !== number;
    // Whoever takes over a seat from somebody who has sat keeps that player's name.
    const mayName = status === "seating" && !signedIn() && !another && !seat.sat && seat.entropy === "none";
    const text = typed ?? (UNNAMED.test(seat.name) ? (load("name") ?? "") : "");
    const name = mayName ? text.trim() : undefined;
    const label = another
      ? `Play as ${seat.name} here too`
      : `Take my seat as ${signedIn()?.handle ?? (name || seat.name)}`;
    const oninput = (/** @type {Json} */ event) => {
      typed = event.currentTarget.value;
      live.draw();
    };
    const onkeydown = (/** @type {KeyboardEvent} */ { key, isComposing }) =>
      void (key === "Enter" && !isComposing && sit(name));
    const input = h("input", { value: text, placeholder: seat.name, autocomplete: "nickname", oninput, onkeydown });
    return [
      another && [warning(`You are seated as ${seats[own.seat].name}. This link is for ${seat.name} to open.`), back],
      mayName && field("Your name", input),
      h("p", { class: "notice bad", role: "alert" }, refusal),
      h(
        "button",
        { class: ["button", !another && "primary"], onclick: () => sit(name) },
        h("span", { class: "clip" }, label),
      ),
      rated && mayName && h("button", { class: "button", onclick: () => openSignUp() }, "Sign up or in, to play rated"),
    ];
  };
  onSession(() => live.draw());
  live = new LiveTable(root, table, { welcome });
  refusalOf(invitation).then(
    (words) => {
      useless = words ? `${words}.` : "";
      live.draw();
    },
    () => "sitting down will tell",
  );
}

/** @param {string} why this visitor has no seat */
function turnAway(why) {
  setSeatOnPage(null);
  live = new LiveTable(root, table, { welcome: ({ status }) => status !== "ended" && warning(why) });
}

/** @param {string} token a seat's, with whatever its link carries */
function receive(token) {
  setSeatOnPage({ table, seat: claimOf(token).number });
  receiveSeat(token).then(play, (error) => turnAway(`${messageOf(error)}.`));
}

/** The account's seat is asked for each time: another device may have taken it, or replaced the secret. */
async function comeWithoutLink() {
  let held = ownSeat(table);
  if (signedIn() && (!held || held.account)) {
    setSeatOnPage({ table, seat: null });
    const found = await findSeat(table).catch(() => null);
    if (found && !found.held) return claimOf(found.token).kind === "seat" ? receive(found.token) : invite(found.token);
    held = found?.held ?? ownSeat(table);
  }
  if (held) return play(held);
  if (token) return turnAway(CUT_SHORT);
  setSeatOnPage(null);
  live = new LiveTable(root, table, {});
}

/** Its seat may be the account's already. @param {string} invitation */
async function comeInvited(invitation) {
  const known = knownSeat(invitation);
  const found = signedIn() && (!known || known.account) ? await findSeat(table).catch(() => null) : null;
  const held = found?.held?.seat === claim.number ? found.held : knownSeat(invitation);
  if (held?.token) play(held);
  else invite(invitation);
}

onSession(() => live?.draw());
if (location.pathname.endsWith("/watch")) live = new LiveTable(root, table, { delay: delayInAddress() });
else if (!token || claim.stream !== table) comeWithoutLink();
else if (claim.kind === "seat") receive(token);
else comeInvited(token);
