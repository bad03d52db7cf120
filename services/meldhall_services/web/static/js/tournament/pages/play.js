/** A player's one page for the evening: claiming the link, what comes next, and the way to each table. */

import { isAccountTournament } from "../../account/belongings.js";
import { offerSignIn } from "../../account/other-device.js";
import { onSession, signedIn } from "../../account/session.js";
import { hideToken, tokenInAddress } from "../../browser/address.js";
import { load } from "../../browser/storage.js";
import { offerPlayer, receivePlayer, tokenIn } from "../../fair/other-device.js";
import { claimOf } from "../../fair/seats.js";
import { onHoldings } from "../../own-seats/holdings.js";
import { post } from "../../server/api.js";
import { ask, messageOf, toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { panel } from "../../ui/panels.js";
import { figure, listed, ordinal } from "../../ui/words.js";
import { claimLink } from "../enrolling.js";
import { banner, button, heading, link, timer } from "../layout.js";
import { namesByNumber, outings, sums } from "../panes/player-card.js";
import { arrivalAt, goToTable, keepToken, ownToken } from "../player-storage.js";
import { sittingOf, tableBanner, tablePanels } from "../real-cards/own-table.js";
import { hasScorecards } from "../real-cards/words.js";
import {
  api,
  awaiting,
  home,
  id,
  isLoading,
  problemOf,
  read,
  redraw,
  redrawIn,
  refresh,
  show,
  view,
} from "../tournament.js";
import { points, pointsCounted, progressWords, tablesLeftWords, winnerWords } from "../wording.js";

/** @typedef {import("../layout.js").Banner} Banner */

const OUT = {
  not_drawn: "You are not in the draw",
  missed_cut: "You did not make the cut",
  knocked_out: "Your tournament is over",
};
const OPENING_MS = 500;
const OPENING_MS_A_TABLE = 5;

const given = tokenInAddress();
/** A player's token and keys from their other device, until the server has shown the token to be good. */
let carried = given?.startsWith("player.") ? given : null;
const personalLink = carried ? null : given;
/** @type {string | null} */
let token = carried ? tokenIn(carried) : savedToken();
/** One that the server has refused since. @type {string | null} */
let undone = null;
let opening = false;
let claiming = false;

/** The token with which this browser holds the link's claim, or with no link the one that it used last. */
function savedToken() {
  const own = ownToken(id);
  if (!personalLink) return own;
  const [held, linked] = [claimOf(own ?? ""), claimOf(personalLink)];
  const same = held.number === linked.number && held.generation === linked.generation;
  return load(`claimed:${personalLink}`) ?? (same ? own : null);
}

function keepCarried() {
  if (!carried) return;
  keepToken(id, tokenIn(carried));
  receivePlayer(id, carried);
  hideToken();
  carried = null;
}

/** Only a tap claims, so that a link preview or a glance at the sheet uses nothing up. @param {Entrant} player */
async function claim(player) {
  claiming = true;
  try {
    token = await claimLink(id, `${personalLink}`);
    if (player.attendance === "expected") await attend("check-in", player);
  } catch (error) {
    toast(error);
  }
  await refresh();
  claiming = false;
  redraw();
}

/** @param {"check-in" | "withdraw"} route @param {Entrant} player */
function attend(route, { player }) {
  return post(`${api}/${route}`, { players: [player] }, { token }).then(refresh, toast);
}

/** @param {Entrant} player */
async function withdraw(player) {
  const body = "You will not be paired again, and a match in play goes on. You can come back from this page.";
  if (await ask({ title: "Withdraw?", body, yes: "Withdraw", danger: true })) attend("withdraw", player);
}

/** @param {Entrant} player @returns {Banner} */
function welcome(player) {
  if (player.claimed && !claiming) {
    const triedHere = load(`key:${personalLink}`);
    return {
      over: player.name,
      title: "This link is in use elsewhere",
      words:
        "Go back to the device and browser on which you opened it: “Play on another device” there brings you here. " +
        "If you opened it signed in, sign in here too. If you cannot, ask the director for a new link.",
      actions: triedHere && button("It was this one: try again", () => claim(player), "primary"),
      held: true,
    };
  }
  const handle = signedIn()?.handle;
  if (handle) {
    return {
      over: "Welcome",
      title: player.name,
      words: `Is that you? Your link will then belong to the account ${handle}, and work wherever that is signed in.`,
      actions: button("That’s me", () => claim(player), "primary"),
    };
  }
  return {
    over: "Welcome",
    title: player.name,
    words: "Is that you? Your link will then work in this browser alone, so use the one that you mean to play in.",
    actions: button("That’s me: use this device", () => claim(player), "primary"),
  };
}

/** @param {Fixture} fixture @param {Entrant} player */
function against({ seats }, { player }) {
  return `Against ${listed(seats.filter((side) => side.player !== player).map((side) => side.name))}.`;
}

/** @param {Fixture} fixture @param {Entrant} player */
function resultTitle({ seats, online }, { player }) {
  const own = /** @type {Side} */ (seats.find((side) => side.player === player));
  if (own.absent) return online ? "You did not sit in time" : "You are down as absent";
  if (seats.length > 2) return `You came ${ordinal(own.place ?? 0)} of ${seats.length}`;
  return own.points === 1 ? "You won" : own.points ? "You drew" : "You lost";
}

/** @param {Me} me @param {Crosstable | undefined} table @returns {Banner} */
function now(me, table) {
  const { player, whereabouts, seat } = me;
  const { table: fixture, bye, round, offered } = whereabouts ?? {};
  const over = `${player.name} · ${offered ? `Round ${round} of ${view.rounds}` : progressWords(view)}`;
  const notes = [view.paused && "The director has paused the tournament."];
  if (fixture && !offered && !fixture.finished) {
    const sitting = sittingOf(me, `${token}`);
    if (sitting) return { over, ...tableBanner(sitting) };
    const label = seat && arrivalAt(seat.table) ? "Back to your table" : "Go to your table";
    const actions = seat?.open && button(label, () => goToTable(id, seat, `${token}`), "primary");
    return { over, title: `You are at table ${fixture.number}`, words: against(fixture, player), notes, actions };
  }
  if (player.attendance === "disqualified") return { over, title: "You have been disqualified", held: true };
  if (view.status === "closed" || view.status === "finished") {
    const place = view.round > 0 && table?.rows[0].place;
    const closed = view.status === "closed";
    const title = !place ? "The tournament is over" : `You ${closed ? "finished" : "stand"} ${ordinal(place)}`;
    const words = closed
      ? `${winnerWords(view.winners)}. Thank you for playing.`
      : "The director has yet to make it final.";
    return { over, title, words, notes: [fixture?.onward?.plain === false && `${fixture.onward.text}.`] };
  }
  const meanwhile = view.status === "playing" ? `${tablesLeftWords(view)}. ` : "";
  if (player.out) {
    return {
      over,
      title: OUT[player.out.code],
      words: `${player.out.text}. ${meanwhile}Stay and watch the rest.`,
      notes,
    };
  }
  if (player.attendance !== "present") {
    const [title, label] =
      player.attendance === "expected" ? ["You are not checked in", "Check in"] : ["You have withdrawn", "Come back"];
    const actions = button(label, () => attend("check-in", player), "primary");
    return { over, title, words: "You will not be paired.", actions, held: true };
  }
  const start = view.next?.starts_at;
  const stay = hasScorecards()
    ? "This page shows your match once the round starts."
    : "Keep this page open: it takes you to your table.";
  if (fixture && offered) {
    const words = [against(fixture, player), " ", start ? ["It starts in ", timer(start), ". "] : "", stay];
    return { over, title: `Next: table ${fixture.number}`, words, notes };
  }
  const onward = view.plan.deadline ? "Come back here for the next round." : "Keep this page open for the next round.";
  const words = meanwhile + (view.round < view.rounds ? onward : "");
  if (fixture?.finished)
    return {
      over,
      title: resultTitle(fixture, player),
      words: [fixture.onward && `${fixture.onward.text}. `, words],
      notes,
    };
  if (bye)
    return {
      over,
      title: `A bye in round ${round}`,
      words: `It is worth ${pointsCounted(bye.points)}. ${words}`,
      notes,
    };
  if (round) return { over, title: `You are not playing in round ${round}`, words, notes };
  return { over, title: "You’re in", words: `Round 1 has not started. ${stay}`, notes };
}

/** Once to each table, so that the way back from it stays open. @param {Me} me */
function goToOpenTable({ seat }) {
  opening = seat?.open === false;
  if (opening) redrawIn(OPENING_MS); // the feed will not tell when it has opened
  if (!seat?.open || !token || arrivalAt(seat.table)) return;
  if (!document.hidden) goToTable(id, seat, token);
}

/** @param {Crosstable} table */
function standing(table) {
  const [{ place, score }] = table.rows;
  const tile = (/** @type {string} */ value, /** @type {string} */ name) => h("p", {}, h("b", {}, value), " ", name);
  const tiebreaks = sums(table);
  return panel(
    "Your standing",
    h(
      "div",
      { class: "tiles" },
      tile(ordinal(place), `of ${figure(table.players)}`),
      tile(points(score), score > 0 && score <= 1 ? "point" : "points"),
    ),
    outings(table, namesByNumber()),
    tiebreaks && h("details", {}, h("summary", {}, "Tie-breaks"), tiebreaks),
  );
}

/** @param {import("../../server/api.js").Problem | undefined} problem @returns {Banner} */
function shutOut(problem) {
  if (problem?.code === "link_replaced") {
    return { title: "This link has been replaced", words: "Ask the director for your new one.", held: true };
  }
  if (view.plan.club && !problem) {
    const words = "Members come in from the club’s page, by their own link. A guest asks the director for one.";
    const actions = link("Go to the club", `/clubs/${view.plan.club.id}`, "primary");
    return { title: "Open your link", words, actions, held: true };
  }
  const join = view.settings.joining && link("Join this tournament", `${home}/join`, "primary");
  const words = problem
    ? `${messageOf(problem)}. Open it again from where you got it, or ask the director.`
    : "Scan your QR code, or ask the director.";
  return { title: problem ? "This link does not work" : "Open your personal link", words, actions: join, held: true };
}

function page() {
  const bearer = token ?? personalLink;
  /** @type {Me | undefined} */
  const me = bearer
    ? read("/me", { token: bearer, every: opening ? OPENING_MS + view.tables * OPENING_MS_A_TABLE : undefined })
    : undefined;
  const problem = problemOf("/me");
  if (problem?.code === "link_replaced" && token && personalLink) {
    // A restore may have undone only the claim, and then the link can be claimed again.
    [undone, token] = [token, null];
    refresh();
    return null;
  }
  if (!bearer || (problem && !problem.passing && problem.status < 500)) return banner(shutOut(problem));
  if (!me) return awaiting("/me");
  if (!token || claiming) return banner(welcome(me.player));
  keepCarried();
  goToOpenTable(me);
  /** @type {Crosstable | undefined} */
  const table = view.round ? read(`/standings?player=${me.player.player}`) : undefined;
  const { byes, attendance } = me.player;
  const mayLeave = attendance === "present" && !me.player.out && view.round < view.rounds;
  const sitting = sittingOf(me, token);
  return [
    banner(now(me, table)),
    sitting && tablePanels(sitting),
    byes.length > 0 && h("p", { class: "notice" }, `You sit out round ${listed(byes.map(({ round }) => `${round}`))}.`),
    table && standing(table),
    view.status !== "closed" &&
      h(
        "div",
        { class: "row last" },
        button(
          "Play on another device",
          () =>
            isAccountTournament(id)
              ? offerSignIn()
              : offerPlayer(id, `${token}`, me.seat?.open ? me.seat : null).catch(toast),
          "quiet small",
        ),
        mayLeave && button("Withdraw from the tournament", () => withdraw(me.player), "quiet small"),
      ),
  ];
}

// The account may bring a token, and the server's cookie one that the browser has cleared.
onHoldings(() => {
  if ((token && !isAccountTournament(id)) || !savedToken() || [token, undone].includes(savedToken())) return;
  token = savedToken();
  refresh();
});
onSession(() => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
show(() => [heading(), page(), !isLoading() && link("All standings and pairings", home)]);
