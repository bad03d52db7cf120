/** A table in play, on one page: it follows the feed and draws it, for a player or for a spectator. */

import { Ceremony } from "../fair/ceremony.js";
import { announce, openDialog, toast } from "../kit/dialogs.js";
import { h, patch } from "../kit/dom.js";
import { follow } from "../kit/feed.js";
import { gameTitle } from "../kit/site.js";
import { bar } from "./bar.js";
import { feedPath } from "./broadcast.js";
import { spoken } from "./cards.js";
import { startClocks } from "./clocks.js";
import { confirmResignation } from "./confirm.js";
import { Dock } from "./dock.js";
import { fairnessButton, fairnessWarning, NO_SIGNATURES } from "./fairness.js";
import { felt } from "./felt.js";
import { withMotion } from "./motion.js";
import { Mover } from "./mover.js";
import { remindInDialogs, timeOutNotice } from "./reminders.js";
import { endingButtons, Results } from "./results.js";
import { standings } from "./sheet.js";
import { gallery, watchingItems } from "./spectator.js";
import { retold, storyList } from "./story.js";
import { putAwayInvitation, waitingRoom } from "./waiting-room.js";

/**
 * @typedef {object} Visitor
 * @property {import("../fair/seats.js").HeldSeat} [held] a player's seat
 * @property {(view: View) => Child} [welcome] what the holder of an invitation is offered
 * @property {number | null} [delay] of the broadcast, for a spectator who wants all the cards
 */

export class LiveTable {
  /** @type {View | undefined} */
  view;
  /** @type {Dock | undefined} */
  dock;
  /** @type {import("./story.js").StoryLine[]} */
  story = [];
  results = new Results();
  connected = true;
  refusal = "";
  findings = "";
  handWidth = 0;
  #life = new AbortController();

  /** @param {HTMLElement} root @param {string} table @param {Visitor} visitor */
  constructor(root, table, visitor) {
    const { held, delay = null } = visitor;
    this.root = root;
    this.visitor = visitor;
    this.ceremony = held && new Ceremony(held, () => this.#heedCeremony());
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
      },
    });
    this.mover = held && new Mover(table, held.token, { redraw: () => this.draw(), reconnect: this.feed.reconnect });
    addEventListener("resize", () => this.draw(), this.#life);
  }

  stop() {
    this.feed.stop();
    this.#life.abort();
  }

  /** @param {Entry[]} [entries] those that led here, to be shown as movement */
  draw(entries = []) {
    const { root, view, dock } = this;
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
    if (hadFocus && document.activeElement === document.body) dock?.hand.focus();
    root.dataset.seq = String(view.seq);
    document.title = `${view.legal.length ? "Your turn · " : ""}${gameTitle(view.rules)} · Meldhall`;
  }

  /** @param {Frame} frame */
  #hear(frame) {
    const { entries, view } = frame;
    const before = this.view;
    this.view = view;
    startClocks(view);
    this.story = retold(this.story, entries, view);
    this.ceremony?.hear(frame);
    this.mover?.follow(view);
    if (this.mover) this.dock ??= new Dock(this.root, view, this.mover, () => this.draw());
    this.dock?.follow(view);
    this.draw(entries);
    putAwayInvitation(view);
    this.results.hear(frame, !before);
    remindInDialogs(view);
    const news = before ? retold([], entries, view).slice(-8) : [];
    if (news.length) announce(news.map((line) => spoken(line.phrase)).join(". "));
    if (view.legal.length && view.seq !== before?.seq) {
      announce(`${before?.legal.length ? "" : "Your turn. "}${this.dock?.offer.prompt}`);
    }
    const drawn = before && entries.some(({ type, data }) => type === "drew" && data.seat === view.seat);
    if (drawn && this.dock?.rack.fresh.length) announce(spoken(["You drew the ", [this.dock.rack.fresh[0].card]]));
  }

  /** The ceremony runs behind the feed, and only a change in its findings needs drawing. */
  #heedCeremony() {
    const { fault, entropyUsed, signaturesChecked } = this.ceremony ?? {};
    const findings = `${[fault, entropyUsed, signaturesChecked]}`;
    if (findings === this.findings) return;
    this.findings = findings;
    if (!signaturesChecked && entropyUsed && this.view?.hand_number === 1) toast(NO_SIGNATURES);
    this.draw();
  }

  /** @param {View} view */
  #page(view) {
    const { dock, ceremony, story } = this;
    const welcome = this.visitor.welcome?.(view);
    const ending = view.status === "ended" && endingButtons(view);
    const paused = view.paused_at !== null && !ending;
    const notices = [
      this.refusal && h("p", { class: "notice bad", role: "alert" }, this.refusal),
      !this.connected && h("p", { class: "notice warn", role: "status" }, "Connection lost. Reconnecting…"),
      paused && h("p", { class: "notice warn" }, "Play is paused, and the clocks are stopped."),
      timeOutNotice(view),
      ceremony && fairnessWarning(ceremony),
    ];
    const table =
      view.board || ending
        ? [
            felt(view, { reach: dock?.reach, story }),
            dock?.draw(this.handWidth, ending) ?? gallery(view, welcome || ending),
          ]
        : view.broadcast
          ? [felt(view, {}), gallery(view, null)]
          : waitingRoom(view, welcome);
    return [
      bar(view, () => this.#menu(view), ceremony && fairnessButton(ceremony)),
      h("main", { class: "felt" }, h("div", { class: "notices", key: "notices" }, notices), table),
      h(
        "aside",
        { class: "side" },
        h("h2", {}, "Scores"),
        standings(view),
        h("h2", {}, "Play by play"),
        storyList(story),
      ),
    ];
  }

  /** @param {View} view @returns {(import("./bar.js").MenuItem | false)[]} */
  #menu(view) {
    const playing = view.seat !== null && view.status === "playing" && !view.seats[view.seat].left;
    return [
      ["Score sheet", () => this.results.show()],
      ["Play by play", () => openDialog({ title: "Play by play", body: storyList(this.story) })],
      ...watchingItems(view.id),
      ["Replay", `/tables/${view.id}/replay`],
      ["Audit", `/tables/${view.id}/audit`],
      playing && ["Resign…", () => this.#resign(), true],
    ];
  }

  async #resign() {
    if ((await confirmResignation()) && this.view) this.mover?.send("resign", this.view.seq);
  }
}
