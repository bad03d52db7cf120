/** A table in play, on one page: it follows the feed and draws it, for a player or for a spectator. */

import { offerSignIn } from "../account/other-device.js";
import { openAlerts } from "../alerts/form.js";
import { alertForTurn } from "../alerts/turns.js";
import { offerPlayer, offerSeat } from "../fair/other-device.js";
import { reportItem } from "../moderation/report.js";
import { setSeatOnPage } from "../own-seats/holdings.js";
import { hasSeenDeal, noteDealSeen, READY, TURN } from "../own-seats/turn-words.js";
import { hasCompany, Phrases } from "../seeking/phrases.js";
import { follow } from "../server/feed.js";
import { arrivalAt } from "../tournament/player-storage.js";
import { announce, openDialog, toast } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { setTitle, tableTitle } from "../ui/title.js";
import { abandonmentWarning } from "./abandonment.js";
import { feedPath } from "./broadcast.js";
import { spoken } from "./cards.js";
import { startClocks } from "./clocks.js";
import { confirmResignation } from "./confirm.js";
import { felt } from "./felt.js";
import { hostItems, putAwayInvitation } from "./hosting.js";
import { cheer, withMotion } from "./motion.js";
import { MoveSender } from "./move-sender.js";
import { narrated, narrationList, stillFit } from "./narration.js";
import { PlayerPanel } from "./player-panel.js";
import { remindInDialogs, timeOutNotice } from "./reminders.js";
import { Results } from "./results.js";
import { standings } from "./score-sheet.js";
import { Shield } from "./shield.js";
import { soundEntries, winIn } from "./sounds.js";
import { spectatorPanel, watchingItems } from "./spectator-panel.js";
import { Tips } from "./tips.js";
import { bar } from "./top-bar.js";
import { waitingRoom } from "./waiting-room.js";

const REDRAW_MS = 30_000; // for the time until the table is abandoned

/**
 * @typedef {object} Visitor
 * @property {import("../fair/seats.js").HeldSeat} [held] a player's seat
 * @property {(view: View) => Child} [welcome] what the holder of an invitation is offered
 * @property {number | null} [delay] of the broadcast, for a spectator who wants all the cards
 * @property {() => void} [onEnd] called once there is nothing more to show
 */

export class LiveTable {
  /** @type {View | undefined} */
  view;
  /** @type {PlayerPanel | undefined} */
  panel;
  /** @type {import("./narration.js").NarrationLine[]} */
  narration = [];
  connected = true;
  refusal = "";
  handWidth = 0;
  /** How far the server's time is ahead of this device's steady time. */
  #skew = 0;
  #lifetime = new AbortController();

  /** @param {HTMLElement} root @param {string} table @param {Visitor} visitor */
  constructor(root, table, visitor) {
    const { held, delay = null } = visitor;
    this.root = root;
    this.visitor = visitor;
    this.results = new Results(held?.token, () => this.draw());
    this.shield = held && new Shield(held, () => this.draw());
    this.feed = follow(feedPath(table, delay), {
      token: held?.token,
      onFrame: (/** @type {Frame} */ frame) => this.#hear(frame),
      onConnection: (connected) => {
        if (connected === this.connected) return;
        this.connected = connected;
        this.draw();
      },
      onProblem: ({ message }) => {
        this.refusal = message;
        this.draw();
        visitor.onEnd?.();
      },
    });
    this.tips = held && new Tips(() => this.draw());
    this.sender = held && new MoveSender(held, { redraw: () => this.draw(), reconnect: this.feed.reconnect });
    addEventListener("resize", () => this.draw(), this.#lifetime);
    document.addEventListener("visibilitychange", () => this.draw(), this.#lifetime);
    const redrawing = setInterval(() => this.view && this.#abandonment(this.view) && this.draw(), REDRAW_MS);
    this.#lifetime.signal.onabort = () => clearInterval(redrawing);
  }

  stop() {
    this.feed.stop();
    this.#lifetime.abort();
  }

  /** @param {Entry[]} [entries] those that led here, to be shown as movement */
  draw(entries = []) {
    const { root, view, panel } = this;
    if (!view) {
      const watch = h(
        "a",
        { class: "button", href: `${location.pathname.replace(/\/watch$/, "")}/watch` },
        "Watch the table",
      );
      return patch(root, h("div", { class: "blank" }, this.refusal || "Connecting…", this.refusal && watch));
    }
    const hadFocus = root.contains(document.activeElement);
    withMotion(root, entries, () => {
      patch(root, this.#page(view));
      const width = root.querySelector(".hand")?.clientWidth ?? 0;
      if (width === this.handWidth) return;
      this.handWidth = width; // known only once the hand is on the page
      patch(root, this.#page(view));
    });
    if (hadFocus && document.activeElement === document.body) panel?.hand.focus();
    root.dataset.seq = String(view.seq);
    this.#entitle(view);
  }

  /** @param {View} view */
  #entitle(view) {
    if (view.seat !== null && view.status === "playing" && !document.hidden) noteDealSeen(view.id, view.seat);
    setTitle(tableTitle(view), callAt(view));
  }

  /** @param {View} view */
  #abandonment(view) {
    return abandonmentWarning(view, performance.now() + this.#skew);
  }

  /** @param {Frame} frame */
  #hear(frame) {
    const { entries, view } = frame;
    const before = this.view;
    this.view = view;
    startClocks(view);
    this.#skew = view.now - performance.now();
    if (view.seat !== null)
      setSeatOnPage({ table: view.id, seat: view.seat, busyIn: isInPlay(view) ? view.tournament : null });
    this.shield?.hear(frame);
    const foreign = this.shield?.sentMoves.foreign;
    this.narration = narrated(stillFit(this.narration, before, view), entries, view, foreign);
    this.sender?.follow(view);
    if (this.sender) this.panel ??= new PlayerPanel(this.root, view, this.sender, () => this.draw());
    this.panel?.follow(view);
    const { results } = this;
    results.follow(view);
    if (results.token && hasCompany(view))
      results.phrases ??= new Phrases(view, results.token, () => results.refresh());
    this.draw(entries);
    if (before) soundEntries(entries, view);
    const cheering = cheer(before ? winIn(entries, view) : null);
    if (view.status === "ended") this.visitor.onEnd?.();
    putAwayInvitation(view);
    results.hear(frame, !before, cheering);
    remindInDialogs(view);
    if (view.seat !== null)
      alertForTurn({ table: view, seat: view.seat, seq: view.seq }, callAt(view), !before && !document.hidden);
    const news = before ? narrated([], entries, view, foreign).slice(-8) : [];
    if (news.length) announce(news.map((line) => spoken(line.phrase)).join(". "));
    if (view.legal.length && view.seq !== before?.seq) {
      announce(`${before?.legal.length ? "" : "Your turn. "}${this.panel?.offer.prompt}`);
    }
    const drawn = before && entries.some(({ type, data }) => type === "drew" && data.seat === view.seat);
    if (drawn && this.panel?.ownCards.fresh.length)
      announce(spoken(["You drew the ", [this.panel.ownCards.fresh[0].card]]));
  }

  /** @param {View} view */
  #page(view) {
    const { panel, shield, narration } = this;
    const welcome = this.visitor.welcome?.(view);
    const ending = view.status === "ended" && this.results.endingButtons(view);
    const paused = view.paused_at !== null && !ending;
    const notices = [
      this.refusal && h("p", { class: "notice bad", role: "alert" }, this.refusal),
      !this.connected && h("p", { class: "notice warn", role: "status" }, "Connection lost. Reconnecting…"),
      paused && h("p", { class: "notice warn" }, "Play is paused, and the clocks are stopped."),
      timeOutNotice(view),
      shield?.warnings(view),
      this.#abandonment(view),
      this.tips?.draw(view),
    ];
    const table =
      view.board || ending
        ? [
            felt(view, { actions: panel?.actions, narration, phrases: this.results.phrases }),
            panel?.draw(this.handWidth, ending) ?? spectatorPanel(view, welcome || ending),
          ]
        : view.broadcast
          ? [felt(view, {}), spectatorPanel(view, null)]
          : waitingRoom(view, welcome);
    return [
      bar(view, () => this.#menu(view), shield?.button(view)),
      h("main", { class: "felt" }, h("div", { class: "notices", key: "notices" }, notices), table),
      h(
        "aside",
        { class: "side", tabindex: 0 },
        h("h2", {}, "Scores"),
        standings(view),
        h("h2", {}, "Play by play"),
        narrationList(narration),
      ),
    ];
  }

  /** @param {View} view @returns {(import("./top-bar.js").MenuItem | false)[]} */
  #menu(view) {
    const playing = view.seat !== null && view.status === "playing" && !view.seats[view.seat].left;
    return [
      ["Score sheet", () => this.results.show()],
      ["Play by play", () => openDialog({ title: "Play by play", body: narrationList(this.narration) })],
      ...watchingItems(view.id),
      ["Replay", `/tables/${view.id}/replay`],
      ["Audit", `/tables/${view.id}/audit`],
      isInPlay(view) && ["Turn alerts", openAlerts],
      isInPlay(view) && ["Play on another device", () => this.#carry(this.view ?? view).catch(toast)],
      ...hostItems(view, this.narration),
      reportItem(view),
      playing && ["Resign…", () => this.#resign(), true],
    ];
  }

  /** An account goes whole, and so does a tournament's player, with the tables still to come. @param {View} view */
  async #carry(view) {
    const { held } = this.visitor;
    const player = arrivalAt(view.id)?.token;
    if (!held) return;
    if (held.account) {
      const onclick = (/** @type {Json} */ event) => {
        event.target.closest("dialog").close();
        offerSeat(held, this.view ?? view).catch(toast);
      };
      return offerSignIn(h("button", { class: "button quiet small", onclick }, "A link to this seat alone"));
    }
    await (view.tournament && player ? offerPlayer(view.tournament, player, held) : offerSeat(held, view));
  }

  async #resign() {
    if ((await confirmResignation()) && this.view) this.sender?.resign(this.view);
  }
}

/** Whether the viewer has a seat with play still to come. @param {View} view */
function isInPlay({ seat, seats, status }) {
  return seat !== null && status !== "ended" && !seats[seat].left;
}

/** What the viewer is wanted for, if anything. @param {View} view */
function callAt({ id, seat, status, legal, hand_number }) {
  const unseen = seat !== null && status === "playing" && hand_number === 1 && !hasSeenDeal(id, seat);
  return legal.length ? TURN : unseen ? READY : "";
}
