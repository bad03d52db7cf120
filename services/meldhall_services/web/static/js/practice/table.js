/** A hand that is tried again. The server keeps nothing, so the moves so far live in this tab's history. */

import { post } from "../server/api.js";
import { spoken, withSigns } from "../table/cards.js";
import { screenDoubleTaps } from "../table/double-taps.js";
import { felt } from "../table/felt.js";
import { botChoices, HOUSE_BOTS } from "../table/house-bots.js";
import { withMotion } from "../table/motion.js";
import { narrated, narrationList } from "../table/narration.js";
import { paceFor } from "../table/pace.js";
import { PlayerPanel } from "../table/player-panel.js";
import { scoreSheet, standings } from "../table/score-sheet.js";
import { soundEntries } from "../table/sounds.js";
import { bar } from "../table/top-bar.js";
import { announce, messageOf, openDialog, toast } from "../ui/dialogs.js";
import { h, patch } from "../ui/dom.js";
import { comparison, verdict } from "./comparison.js";

/** @typedef {Omit<Schemas["Practice"], "entries"> & {entries: Entry[]}} Practice */

/** No next hand is on its way. */
class PracticePanel extends PlayerPanel {
  lastWords = "";

  /** @override */
  get offer() {
    return this.lastWords ? { prompt: this.lastWords, choices: [] } : super.offer;
  }
}

export class PracticeTable {
  /** Whether a request is on its way, or replies are still being shown. */
  busy = false;
  /** @type {Practice | undefined} */
  #practice;
  /** @type {View | undefined} */
  #view;
  /** @type {PracticePanel | undefined} */
  #panel;
  #handWidth = 0;
  /** Counts the requests, so that the newest alone is shown. */
  #asked = 0;
  #noteMove = screenDoubleTaps();

  /** @param {HTMLElement} root @param {string} table */
  constructor(root, table) {
    this.root = root;
    const at = new URLSearchParams(location.search).get("at") || "1"; // refused, in words that say what to do
    this.path = `/v1/tables/${table}/practice?${new URLSearchParams({ at })}`;
    this.wayBack = { href: `/tables/${table}/replay${location.search}`, label: "Back to the replay" };
    addEventListener("resize", () => this.#draw());
  }

  async open() {
    patch(this.root, h("div", { class: "blank" }, "Dealing…"));
    try {
      await this.#go(history.state?.moves ?? []);
    } catch (error) {
      const why = h("p", { class: "notice bad", role: "alert" }, messageOf(error));
      const ways = h("div", { class: "row" }, this.#backLink("button"));
      const heading = h("h1", {}, "This cannot be tried again");
      patch(this.root, h("main", { class: "opener panel stack" }, heading, why, ways));
    }
  }

  /** Resolves to whether the move was made. @param {string} move */
  async send(move) {
    if (this.busy) return false;
    this.#noteMove();
    return this.#try([...(this.#practice?.moves ?? []), move]);
  }

  /** @param {string[]} moves */
  async #try(moves) {
    try {
      await this.#go(moves);
      return true;
    } catch (error) {
      toast(withSigns(messageOf(error)));
      return false;
    }
  }

  /** Resolves once these moves are shown. The replies follow at a person's pace. @param {string[]} moves */
  async #go(moves) {
    const asked = ++this.#asked;
    this.busy = true;
    this.#draw();
    try {
      /** @type {Practice} */
      const practice = await post(this.path, { moves });
      if (asked !== this.#asked) return;
      this.#practice = practice;
      history.replaceState({ moves: practice.moves }, "");
      this.#play(practice.views, asked);
    } catch (error) {
      if (asked !== this.#asked) return;
      this.busy = false;
      this.#show(this.#practice?.views.at(-1));
      throw error;
    }
  }

  /** @param {View[]} views @param {number} asked */
  #play([view, ...later], asked) {
    if (asked !== this.#asked) return;
    this.busy = later.length > 0;
    this.#show(view);
    if (later.length) setTimeout(() => this.#play(later, asked), paceFor(view.seats.length).bot * 1000);
    else if (isScored(view)) this.#compare();
    else if (!view.legal.length) this.#goOn();
  }

  #goOn() {
    this.#try(this.#practice?.moves ?? []);
  }

  /** @param {View | undefined} view */
  #show(view) {
    if (!view || !this.#practice) return;
    const from = this.#view?.seq ?? view.seq;
    const news = this.#practice.entries.filter(({ seq }) => seq > from && seq <= view.seq);
    this.#view = view;
    // Under another id, so that the order of the cards at the table itself is left alone.
    this.#panel ??= new PracticePanel(this.root, { ...view, id: `practice-${view.id}` }, this, () => this.#draw());
    this.#panel.follow(view);
    if (view.seq < from) this.#panel.ownCards.forgetTurn();
    this.#panel.lastWords =
      view.score && isScored(view) ? `${verdict(view, view.score, this.#practice.happened)}.` : "";
    this.#draw(news);
    soundEntries(news, view);
    for (const { phrase } of narrated([], news, view)) announce(spoken(phrase));
    if (view.legal.length) announce(`Your turn. ${this.#panel.offer.prompt}`);
  }

  /** @param {Entry[]} [entries] those that led here, to be shown as movement */
  #draw(entries = []) {
    const { root } = this;
    const [view, panel] = [this.#view, this.#panel];
    if (!view || !panel) return;
    const hadFocus = root.contains(document.activeElement);
    withMotion(root, entries, () => {
      patch(root, this.#page(view, panel));
      const width = root.querySelector(".hand")?.clientWidth ?? 0;
      if (width === this.#handWidth) return;
      this.#handWidth = width; // known only once the hand is on the page
      patch(root, this.#page(view, panel));
    });
    if (hadFocus && document.activeElement === document.body) panel.hand.focus();
    root.dataset.seq = String(view.seq);
  }

  /** @param {View} view @param {PracticePanel} panel */
  #page(view, panel) {
    const { entries = [], undo = null, moves = [], bot = "" } = this.#practice ?? {};
    const narration = narrated(
      [],
      entries.filter(({ seq }) => seq <= view.seq),
      view,
    );
    const playByPlay = () => openDialog({ title: "Play by play", body: narrationList(narration) });
    /** @param {string} label @param {number | null} kept how many of the moves it goes back to */
    const back = (label, kept) => {
      const onclick = () => kept !== null && this.#try(moves.slice(0, kept));
      return h("button", { class: "button small", "aria-disabled": kept === null, onclick }, label);
    };
    const ending = isScored(view)
      ? [h("button", { class: "button primary", onclick: () => this.#compare() }, "Compare"), this.#backLink("button")]
      : !this.busy && !view.legal.length && h("button", { class: "button", onclick: () => this.#goOn() }, "Go on");
    return [
      bar(
        view,
        () => [
          ["Play by play", playByPlay],
          [this.wayBack.label, this.wayBack.href],
        ],
        null,
        this.wayBack,
      ),
      h(
        "main",
        { class: "felt" },
        h(
          "div",
          { class: "notices practice", key: "notices" },
          h("p", {}, h("b", {}, "Practice"), moves.length ? against(view, bot) : ". Nothing counts."),
          back("Undo", undo),
          back("Start over", moves.length ? 0 : null),
        ),
        felt(view, { actions: panel.actions, narration }),
        panel.draw(this.#handWidth, ending),
      ),
      h(
        "aside",
        { class: "side", tabindex: 0 },
        h("h2", {}, "Scores"),
        standings(view),
        h("h2", {}, "This hand"),
        narrationList(narration),
      ),
    ];
  }

  #compare() {
    const [view, happened] = [this.#view, this.#practice?.happened];
    if (!view?.score || !happened) return;
    const startOver = () => {
      dialog.close();
      this.#try([]);
    };
    const dialog = openDialog({
      title: verdict(view, view.score, happened),
      body: scoreSheet(view, comparison(view, view.score, happened)).body,
      actions: [h("button", { class: "button", onclick: startOver }, "Start over"), this.#backLink("button primary")],
      stays: true,
    });
  }

  /** @param {string} kind */
  #backLink(kind) {
    return h("a", { class: kind, href: this.wayBack.href }, this.wayBack.label);
  }
}

/** A weaker bot replies while the engine is not loaded. @param {View} view @param {string} bot */
function against({ rules }, bot) {
  const isBest = botChoices(rules)[0]?.[0] === bot;
  return ` against ${HOUSE_BOTS.get(bot)}${isBest ? ". Nothing counts." : " until Master is ready."}`;
}

/** @param {View} view */
function isScored({ score, hand_number }) {
  return score?.hand === hand_number;
}
