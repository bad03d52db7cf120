/** What the host does: opening a table, handing out and replacing its invitations, and cancelling it. */

import { load, save } from "../browser/storage.js";
import { seatAddress, takeSeat } from "../fair/seats.js";
import { post, uuid } from "../server/api.js";
import { site } from "../server/site.js";
import { ask, toast } from "../ui/dialogs.js";
import { publicLink, shareLink } from "../ui/share.js";
import { paceFor } from "./pace.js";

/** The invitation on show. @type {{dialog: HTMLDialogElement, seat: number, since: number} | undefined} */
let shown;

/** Only the browser that opened the table has it. @param {string} table @returns {string | null} */
export function hostToken(table) {
  return load(`table:${table}:host`);
}

/** @param {string} table @returns {Invited[]} */
export function invitations(table) {
  return load(`table:${table}:invitations`) ?? [];
}

/**
 * Opens it and takes a seat. Resolves to the address of that seat.
 * @param {object} request @param {number} seat @param {{key: string, token?: string}} options
 */
export async function openTable(request, seat, options) {
  /** @type {Schemas["TableCreated"]} */
  const { id, seats, host } = await post("/v1/tables", request, options);
  save(`table:${id}:invitations`, seats);
  save(`table:${id}:host`, host);
  await takeSeat(seats[seat].invitation ?? "");
  return seatAddress(id, seat);
}

/** @param {View} view @param {number} seat @param {number} since the seq from which the seat is known to be empty */
export function showInvitation({ id, seats, seq }, seat, since = seq) {
  const link = publicLink(`/tables/${id}#${invitations(id)[seat].invitation}`);
  const note = "It works once, for whoever takes the seat first. Send it to this player alone.";
  shown = { dialog: shareLink({ title: `Invite ${seats[seat].name}`, link, note }), seat, since };
}

/** Once its player has sat down, an invitation would only hide the table. @param {View} view */
export function putAwayInvitation(view) {
  if (shown && view.seq > shown.since && view.seats[shown.seat].sat) shown.dialog.close();
}

/** @param {View} view @param {number} seat */
export async function replaceInvitation(view, seat) {
  const { name, sat } = view.seats[seat];
  const body = sat
    ? `Whoever sits as ${name} loses the seat. The new player’s randomness will not be in the deal, and they are told so.`
    : "The link that you sent stops working.";
  if (!(await ask({ title: `A new invitation for ${name}?`, body, yes: "Replace it", danger: sat }))) return;
  try {
    const invited = invitations(view.id);
    invited[seat] = await post(`/v1/tables/${view.id}/invitations`, { seat }, { token: hostToken(view.id) });
    save(`table:${view.id}:invitations`, invited);
    showInvitation(view, seat);
  } catch (error) {
    toast(error);
  }
}

/** @param {View} view */
export async function cancelTable({ id }) {
  const body = "Its invitations stop working, and it ends with no result.";
  if (!(await ask({ title: "Cancel this table?", body, yes: "Cancel the table", no: "Keep it", danger: true }))) return;
  await cancel(id).then(() => location.assign("/"), toast);
}

/** After the deal a seat cannot change hands, since its cards have been seen. @param {View} view */
async function startAgain({ id, rules, options, seats, seat, clock, rated, unlisted }) {
  const body = "This table is cancelled, and you get one like it with new invitations for everyone.";
  if (!(await ask({ title: "Start again?", body, yes: "Start again", no: "Play on", danger: true }))) return;
  const request = {
    rules,
    options,
    seats: seats.map(({ name, bot }) => ({ name, bot })),
    clock: clock && { turn: clock.turn, bank: clock.bank },
    pace: paceFor(seats.length),
    rated,
    unlisted,
  };
  try {
    await cancel(id);
    location.assign(await openTable(request, seat ?? 0, { key: uuid() }));
  } catch (error) {
    toast(error);
  }
}

/** @param {string} table */
function cancel(table) {
  return post(`/v1/tables/${table}/cancel`, undefined, { token: hostToken(table) });
}

/**
 * For the menu, in the first hand and until every person has moved.
 * @param {View} view @param {import("./narration.js").NarrationLine[]} narration @returns {(import("./top-bar.js").MenuItem | false)[]}
 */
export function hostItems(view, narration) {
  const people = view.seats.flatMap(({ bot }, seat) => (bot ? [] : [seat]));
  const begun = view.score || people.every((seat) => narration.some((line) => line.seat === seat));
  if (!hostToken(view.id) || view.status !== "playing" || people.length < 2 || begun) return [];
  return [
    site.open_tables && view.seat !== null && ["Wrong person? Start again…", () => startAgain(view)],
    ["Cancel the table…", () => cancelTable(view), true],
  ];
}
