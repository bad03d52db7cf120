/** The one thing for the director to do next, and what to know before doing it. */

import { load, save } from "../../browser/storage.js";
import { ask } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/words.js";
import { button, link, openTab, timer } from "../layout.js";
import { liveTables } from "../panes/pairings.js";
import { logLink } from "../panes/record.js";
import { deadlineWords, hasScorecards } from "../real-cards/words.js";
import { home, id, read, view } from "../tournament.js";
import { duration, progressWords, roundName, someNames, tablesLeftWords, winnerWords } from "../wording.js";
import { moveDeadline } from "./deadline.js";
import { importList, mayEnter } from "./entering.js";
import { tapped, token } from "./orders.js";
import { slipsLink } from "./results.js";
import { members, showGroup } from "./roster.js";
import { addTime, callTime, cutShort, pause, resume } from "./rulings.js";
import { sheetLink, showJoinLink } from "./sharing.js";
import { lateSeats, showTables } from "./tables.js";

/** @typedef {import("../layout.js").Banner} Banner */

/** The players that a warning is about, by its code. @type {Record<string, string>} */
const GROUP_OF = { not_checked_in: "expected", no_link: "unlinked" };
const MEMBERS_COME = "Members need no new link: they tap “Play” on the club’s page.";

/** @returns {Banner} */
export function nextStep() {
  const over = progressWords(view);
  const season = view.plan.club?.season;
  if (view.status === "closed") {
    const actions = [
      season && link("The season’s table", `/seasons/${season}`, "primary"),
      link("See the audit", `${home}/audit`, season ? "" : "primary"),
      logLink(),
    ];
    return {
      over,
      title: winnerWords(view.winners),
      words: "The result is signed. The log is all that an auditor needs.",
      actions,
    };
  }
  if (view.paused) {
    const actions = button("Resume all", () => resume(), "primary");
    return { over, title: "Everything is paused", words: "No clock runs, and no round starts.", actions, held: true };
  }
  if (view.status === "playing") return { over, ...inPlay() };
  if (view.next) return { over, ...(view.next.status === "too_few_players" ? gathering() : beforeRound(view.next)) };
  return {
    over,
    title: "Close the tournament",
    words: "Check the standings first: closing signs them, and nothing can be corrected afterwards.",
    notes: [season && "It counts for the season only once it is closed."],
    actions: [
      button("Close the tournament", close, "primary"),
      button("See the standings", () => openTab("standings")),
    ],
  };
}

async function close() {
  const body = "The standings are signed as final. No result can be corrected, and no ruling made, afterwards.";
  if (await ask({ title: "Close the tournament?", body, yes: "Sign and close" })) tapped("close");
}

/** @param {string} words @param {() => void} onclick */
function note(words, onclick) {
  return h("span", {}, words, " ", h("button", { class: "aside", onclick }, "Show"));
}

/** @param {string} kind */
function printButton(kind) {
  return sheetLink(kind, { onclick: () => save(`tournament:${id}:printed`, true) });
}

/** @returns {Banner} */
function gathering() {
  const expected = members("expected");
  if (expected.length && view.plan.club) {
    const words = "Members tap “Play” on the club’s page and check in, or you check them in below. A round needs two.";
    return { title: "Check the players in", words };
  }
  if (expected.length) {
    return {
      title: view.round ? "Too few players are here" : "Hand out the links",
      words: "Players open their link and tap “That’s me”, or you check them in below. A round needs two.",
      actions: printButton("primary"),
    };
  }
  if (view.round) {
    const actions = [button("See the players", () => showGroup("all"), "primary"), button("End early", cutShort)];
    const words = `Bring someone back${mayEnter() ? ", enter a player or a bot" : ""}, or end the tournament here.`;
    return { title: "Too few players for the next round", words, actions, held: true };
  }
  return {
    title: "Add the entrants",
    words: "From a spreadsheet or a pasted list, or let them enter themselves. A round needs two.",
    actions: [button("Import entrants", importList, "primary"), button("Let players join", showJoinLink)],
  };
}

/** @param {NextRound} next @returns {Banner} */
function beforeRound({ round: number, format, status, starts_at }) {
  const [expected, unlinked] = [members("expected"), members("unlinked")];
  /** @type {Preview | undefined} */
  const preview = read("/preview", { token, body: { start: { round: number } } });
  const notes = preview?.upsets.map(({ code, text }) =>
    GROUP_OF[code] ? note(`${text}.`, () => showGroup(GROUP_OF[code])) : `${text}.`,
  );
  /** @type {Round | undefined} */
  const round = status === "paired" ? read(`/rounds/${number}`) : undefined;
  if (round) {
    /** The second half of a double click on "Pair" lands here. @param {MouseEvent} event */
    const start = ({ detail }) =>
      detail > 1 ||
      tapped("start", { round: number, offer: round.offer }).then(
        (sent) => sent && openTab(view.plan.play === "cards" ? "results" : "tables"),
      );
    return {
      title: `${roundName(round, view)} is paired`,
      words: starts_at
        ? ["It starts by itself in ", timer(starts_at), "."]
        : `${counted(round.tables.length, "table")}. ${onceStarted()}`,
      notes,
      actions: [
        button(`Start round ${number}`, start, "primary"),
        round.format === "swiss" && button("Pair again", () => tapped("pairing", { round: number })),
        view.plan.play !== "online" && slipsLink(),
      ],
    };
  }
  if (status !== "unpaired") return { title: `Pairing round ${number}…`, notes };
  const pair = () => tapped("pairing", { round: number }).then(() => openTab("tables"));
  const waitingForLinks = !view.plan.club && !view.round && expected.length + unlinked.length > 0;
  const printFirst =
    waitingForLinks && !load(`tournament:${id}:printed`) && !members("all").some(({ claimed }) => claimed);
  const pairButton = button(`Pair round ${number}`, pair, printFirst ? "" : "primary");
  if (printFirst) {
    const words =
      view.plan.play === "cards"
        ? "With their own QR code, players see their table and report their scores. Without, you enter the results."
        : "Each player needs their own QR code. It leads them to every table of the evening.";
    return { title: "Hand out the links", words, actions: [printButton("primary"), pairButton] };
  }
  // The later rounds of a knockout or a round robin follow from its draw, whoever is present.
  const isFree = format === "swiss" || !view.round;
  return {
    title: `Pair round ${number}`,
    words: isFree
      ? `${counted(view.present, "player")} present. You see the pairing, and can change it, before it starts.`
      : "You see the pairing before it starts.",
    notes: [view.plan.club && !view.round && MEMBERS_COME, ...(notes ?? [])],
    actions: [pairButton, waitingForLinks && printButton("")],
  };
}

function onceStarted() {
  const { deadline, waits } = view.plan;
  if (deadline) return `Once it starts, players have ${counted(deadline.days, "day")} to play.`;
  if (hasScorecards()) return "Once it starts, scores can be reported and entered.";
  return `Once it starts, players have ${duration(waits.sit ?? 0)} to sit.`;
}

/** @returns {Banner} */
function inPlay() {
  /** @type {Round | undefined} */
  const round = read(`/rounds/${view.round}`);
  const tables = [...liveTables().values()];
  const called = read("/live")?.time_called;
  const late = tables.flatMap((table) =>
    lateSeats(table).map(({ name }) => ({ name: `${name} (table ${table.number})` })),
  );
  const paused = tables.filter((table) => table.paused).map(({ number }) => ({ name: `${number}` }));
  const damaged = tables.filter((table) => table.unreadable).map(({ number }) => ({ name: `${number}` }));
  const showHeld = () => {
    showTables("held");
    openTab("tables");
  };
  read("/players"); // so that stepping in at a table knows who has opened their link
  const online = !hasScorecards() || tables.some(({ stage }) => stage !== "unopened");
  const ends = hasScorecards() ? "The round ends when every table has a result." : "The round ends by itself.";
  return {
    title: tablesLeftWords(view),
    words: [
      deadlineWords() ?? (round?.started_at && ["Playing for ", timer(round.started_at, true), "."]),
      " ",
      called ? "Time has been called: these are the last hands." : !view.deadline && ends,
    ],
    notes: [
      view.disputes > 0 &&
        note(`${counted(view.disputes, "result is", "results are")} disputed, for you to decide.`, () =>
          openTab("results"),
        ),
      damaged.length > 0 && note(`Table ${someNames(damaged)} cannot be loaded, and holds up the round.`, showHeld),
      late.length > 0 && note(`Waiting for ${someNames(late)}.`, showHeld),
      paused.length > 0 && note(`Paused: table ${someNames(paused)}.`, showHeld),
    ],
    actions: [
      view.deadline !== null && button("Move the deadline", moveDeadline),
      online && [button("Pause all", () => pause()), button("Add time", () => addTime())],
      !called && (online || !view.deadline) && button("Call time", () => callTime(online)),
    ],
  };
}
