/** The replay's table and its controls: step, scrub, play, jump by hand, and look as any seat. */

import { tryAgainLink } from "../practice/link.js";
import { spoken } from "../table/cards.js";
import { felt } from "../table/felt.js";
import { fitCards } from "../table/fit.js";
import { withMotion } from "../table/motion.js";
import { narrated, narrationList } from "../table/narration.js";
import { scoreSheet, standings } from "../table/score-sheet.js";
import { soundEntries } from "../table/sounds.js";
import { bar } from "../table/top-bar.js";
import { announce, openDialog, toast } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { publicLink, shareLink } from "../ui/share.js";
import { analysisStrip, markCards, markOf, skillAndLuck } from "./analysis/panel.js";
import { chart } from "./chart.js";
import { listenForKeys } from "./keyboard.js";
import { auditNotice, fileItems, fileNotices, tableChoices } from "./provenance.js";

/** A stored table has links; a file may hold other tables to choose. @typedef {{stored: boolean, findings: import("./analysis/findings.js").Findings, choose?: (table: string) => void}} Origin */

const STEP_MS = 900;
const SPEEDS = [1, 2, 4];
const ADDRESS_MS = 200; // browsers refuse an address that changes too often

export class ReplayViewer {
  /** Where the controls stand, which is ahead of what is drawn while a hand is being fetched. */
  seq = 1;
  /** @type {Replay["steps"]} */
  steps = [];
  /** "all", "none" or a seat's number. */
  eyes = new URLSearchParams(location.search).get("seat") ?? "all";
  speed = 1;
  playing = false;
  /** @type {Parameters<typeof auditNotice>[1]} */
  audit = null;
  #noticesRead = false;
  #seeking = false;
  #timers = { play: 0, address: 0 };
  #lifetime = new AbortController();

  /** @param {HTMLElement} root @param {import("./positions.js").Positions} positions @param {Origin} origin */
  constructor(root, positions, origin) {
    this.root = root;
    this.positions = positions;
    this.origin = origin;
    listenForKeys(
      {
        step: (way) => this.#stopAt(this.seq + way),
        skip: (way) => this.#skip(way),
        togglePlay: () => this.#togglePlay(),
      },
      this.#lifetime.signal,
    );
    addEventListener("resize", () => fitCards(root), this.#lifetime);
  }

  stop() {
    this.#lifetime.abort();
    clearTimeout(this.#timers.play);
  }

  /** While scrubbing, one hand is fetched at a time and the rest are passed over. @param {number} seq */
  async go(seq) {
    this.seq = Math.max(1, Math.min(Math.trunc(seq), this.positions.length));
    if (this.#seeking) return;
    this.#seeking = true;
    const from = this.steps.at(-1)?.entry.seq;
    try {
      for (let sought = 0; sought !== this.seq; ) {
        sought = this.seq;
        this.steps = await this.positions.upTo(sought);
      }
    } catch (error) {
      if (!from) throw error;
      [this.seq, this.playing] = [from, false];
      toast(error);
    } finally {
      this.#seeking = false;
    }
    this.playing &&= this.seq < this.positions.length || this.positions.live;
    this.#draw(from);
  }

  /** A live table has gone on. Whoever stood at its end goes with it. @param {Entry[]} entries */
  async catchUp(entries) {
    const { positions } = this;
    const end = positions.length;
    if (positions.grow(entries)) await positions.upTo(positions.length).catch(toast);
    await this.go(this.seq === end && !this.playing ? positions.length : this.seq);
    const { isWanted, error, hands } = this.origin.findings;
    if (isWanted && !error && hands.length < this.#scoredHands) this.analyse();
  }

  analyse() {
    const redraw = () => this.go(this.seq);
    this.origin.findings.load(() => this.#scoredHands, redraw, this.#lifetime.signal);
  }

  get #scoredHands() {
    return this.positions.hands.filter(({ totals }) => totals).length;
  }

  get #address() {
    const seat = this.eyes === "all" ? "" : `&seat=${this.eyes}`;
    const analysis = this.origin.findings.isWanted ? "&analysis=on" : "";
    return `/tables/${this.positions.table}/replay?at=${this.seq}${seat}${analysis}`;
  }

  #togglePlay() {
    this.playing = !this.playing;
    const next = this.positions.live ? this.seq + 1 : (this.seq % this.positions.length) + 1;
    this.go(this.playing ? next : this.seq);
  }

  /** @param {number} seq */
  #stopAt(seq) {
    this.playing = false;
    this.go(seq);
  }

  /** To the next deal, or back to the last. @param {-1 | 1} way */
  #skip(way) {
    const deals = this.positions.hands.map((hand) => hand.first_seq);
    this.go(
      way > 0
        ? (deals.find((seq) => seq > this.seq) ?? this.positions.length)
        : (deals.findLast((seq) => seq < this.seq) ?? 1),
    );
  }

  /** @param {number} [from] the position that was drawn before */
  #draw(from) {
    if (this.#lifetime.signal.aborted) return;
    const { root, steps } = this;
    const { entry, view: seen } = steps[steps.length - 1];
    const view = this.origin.stored ? seen : unvouched(seen);
    if (!["none", ...view.seats.keys()].map(String).includes(this.eyes)) this.eyes = "all";
    const near = view.seats[Number(this.eyes)] ? Number(this.eyes) : null;
    const scored = view.score?.hand === view.hand_number;
    const sees = (/** @type {number | null} */ seat) =>
      this.eyes === "all" || scored || (near !== null && seat === near && view.board?.phase !== "bet");
    const { findings } = this.origin;
    const follows = (/** @type {number} */ seat) => this.eyes === "all" || seat === near;
    const entries = steps.map(({ entry, view: { exposed } }) => ({
      ...entry,
      drawn:
        entry.type === "drew" && sees(Number(entry.data.seat))
          ? exposed?.hands[Number(entry.data.seat)].at(-1)
          : undefined,
      mark: follows(Number(entry.data.seat)) ? markOf(findings.decisionAt(entry.seq)) : "",
    }));
    const narration = narrated([], entries, view);
    const looking = { sees: follows, jump: this.#stopAt.bind(this), load: () => this.analyse() };
    const scores = () => [chart(this.positions.hands, view, (seq) => this.go(seq)), standings(view)];
    const hidden = view.board && !view.exposed && "Cards are hidden until the hand is scored.";
    const stepped = from === entry.seq - 1 ? [entry] : [];
    soundEntries(stepped, view);
    withMotion(root, stepped, () =>
      patch(
        root,
        bar(view, () => this.#menu(view, scores(), narration)),
        h(
          "main",
          { class: "felt" },
          h(
            "div",
            { class: "notices" },
            auditNotice(this.positions.table, this.audit),
            this.#aboutTheFile(),
            h("p", { class: "notice" }, hidden),
          ),
          felt(view, { near, sees, narration }),
          h("div", { class: "replay-panels" }, analysisStrip(findings, view, looking), this.#controls(view, scored)),
        ),
        h(
          "aside",
          { class: "side", tabindex: 0 },
          findings.hands.length > 0 && [h("h2", {}, "Skill and luck"), skillAndLuck(findings, view)],
          h("h2", {}, "Scores"),
          scores(),
          h("h2", {}, "This hand"),
          narrationList(narration),
        ),
      ),
    );
    const decision = findings.decisionAt(entry.seq + 1);
    if (decision && follows(decision.seat)) markCards(root, decision);
    /** @type {HTMLInputElement} */ (root.querySelector(".scrubber")).value = String(this.seq);
    root.dataset.seq = String(view.seq);
    if (!this.playing && from !== entry.seq) announce(spoken(narrated([], entries.slice(-1), view)[0]?.phrase ?? []));

    const timers = this.#timers;
    clearTimeout(timers.address);
    if (!this.playing || from !== entry.seq) {
      clearTimeout(timers.play);
      timers.play = 0;
    }
    const step = () => {
      timers.play = 0;
      this.go(this.seq + 1);
    };
    // A redrawing in place leaves the timer running, or a busy live table would hold the replay still.
    if (this.playing) timers.play ||= setTimeout(step, (STEP_MS * (scored ? 3 : 1)) / this.speed);
    if (this.origin.stored)
      timers.address = setTimeout(() => history.replaceState(null, "", this.#address), ADDRESS_MS);
  }

  /** On a phone the notices take the table's room, so they can be put away. The menu keeps them. */
  #aboutTheFile() {
    const { file } = this.positions;
    if (!file || this.#noticesRead || (file.kind === "record" && !file.warnings.length)) return null;
    const onclick = () => {
      this.#noticesRead = true;
      this.go(this.seq);
    };
    return h(
      "div",
      { class: "about-file" },
      h("div", {}, fileNotices(file)),
      h("button", { class: "button quiet square", "aria-label": "Hide these notices", onclick }, icon("close")),
    );
  }

  /** @param {View} view @param {boolean} scored */
  #controls(view, scored) {
    const { positions, origin } = this;
    /** @param {string} label @param {Parameters<typeof icon>[0]} name @param {() => void} onclick */
    const button = (label, name, onclick, primary = false) =>
      h(
        "button",
        { class: ["button square", primary && "primary"], "aria-label": label, title: label, onclick },
        icon(name),
      );
    /** @param {string} label @param {[OptionValue, string][]} choices @param {OptionValue} chosen @param {(value: string) => void} choose */
    const picker = (label, choices, chosen, choose) =>
      select(choices, chosen, {
        "aria-label": label,
        onchange: (/** @type {Json} */ event) => choose(event.target.value),
      });
    /** @type {[string, string][]} */
    const seats = view.seats.map(({ name }, seat) => [`${seat}`, `As ${name}`]);
    /** @param {Partial<ReplayViewer>} change */
    const set = (change) => Object.assign(this, change).go(this.seq);
    return h(
      "section",
      { class: "viewer-panel transport", "aria-label": "Replay controls" },
      h("input", {
        ...{ class: "scrubber", type: "range", min: 1, max: positions.length, "aria-label": "Position" },
        oninput: (/** @type {Json} */ event) => this.#stopAt(Number(event.target.value)),
      }),
      h(
        "div",
        { class: "buttons" },
        button("Previous deal", "first", () => this.#skip(-1)),
        button("Step back", "back", () => this.#stopAt(this.seq - 1)),
        button(this.playing ? "Pause" : "Play", this.playing ? "pause" : "play", () => this.#togglePlay(), true),
        button("Step forward", "next", () => this.#stopAt(this.seq + 1)),
        button("Next deal", "last", () => this.#skip(1)),
        (origin.stored && tryAgainLink(view, this.#address)) ||
          h(
            "button",
            { class: "button worded", disabled: !scored, onclick: () => openDialog(scoreSheet(view)) },
            "Score",
          ),
      ),
      h(
        "div",
        { class: "pickers" },
        !origin.findings.isWanted &&
          this.#scoredHands > 0 &&
          h("button", { class: "button", onclick: () => this.analyse() }, "Analyse"),
        positions.hands.length > 0 &&
          picker(
            "Hand",
            positions.hands.map(({ hand }) => [hand, `Hand ${hand}`]),
            view.hand_number || 1,
            (hand) => this.go(positions.hands[Number(hand) - 1].first_seq),
          ),
        picker("Point of view", [["all", "All cards"], ["none", "As a spectator"], ...seats], this.eyes, (eyes) =>
          set({ eyes }),
        ),
        picker(
          "Speed",
          SPEEDS.map((speed) => [speed, `${speed}×`]),
          this.speed,
          (speed) => set({ speed: Number(speed) }),
        ),
      ),
      origin.choose &&
        positions.tables.length > 1 &&
        h("div", { class: "pickers tables" }, picker("Table", tableChoices(positions), positions.table, origin.choose)),
    );
  }

  /** @param {View} view @param {Child} scores @param {import("../table/narration.js").NarrationLine[]} narration @returns {import("../table/top-bar.js").MenuItem[]} */
  #menu({ id }, scores, narration) {
    const { file } = this.positions;
    /** @type {import("../table/top-bar.js").MenuItem[]} */
    const links = [
      ["Link to this position", () => shareLink({ title: "This position", link: publicLink(this.#address) })],
      ["Download the log", `/v1/tables/${id}/log`],
      ["Download the game record", `/v1/tables/${id}/record`],
      ["Audit", `/tables/${id}/audit`],
      ["Go to the table", `/tables/${id}`],
    ];
    return [
      ["Chart of the scores", () => openDialog({ title: "Scores", body: scores })],
      ["Play by play", () => openDialog({ title: "This hand", body: narrationList(narration) })],
      ...(file ? fileItems(file) : links),
    ];
  }
}

/** A file may claim any tournament, account or rating, and be from any server. @param {View} view @returns {View} */
function unvouched(view) {
  const seats = view.seats.map((seat) => ({ ...seat, account: null, fromFile: true }));
  return { ...view, seats, tournament: null, rated: false };
}
