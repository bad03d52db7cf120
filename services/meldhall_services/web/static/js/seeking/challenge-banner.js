/** On every page: the oldest challenge that waits for the player's answer. */

import { markedName } from "../account/names.js";
import { asAccount } from "../account/session.js";
import { alertPlayer } from "../alerts/alert.js";
import { challenges, onHoldings } from "../own-seats/holdings.js";
import { post } from "../server/api.js";
import { gameTitle } from "../server/site.js";
import { Banner } from "../ui/banner.js";
import { announce, toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { duration } from "../ui/words.js";

const banner = new Banner(h("aside", { class: "challenge", "aria-label": "A challenge" }), "challenged");
/** The holdings may list them for a few seconds more. @type {Set<string>} */
const answered = new Set();
let announced = "";

function draw() {
  const [first, ...more] = challenges.filter(({ id }) => !answered.has(id));
  banner.show(first && contents(first, more.length));
  if (!first || first.id === announced) return;
  announced = first.id;
  const title = `${first.name} challenges you`;
  announce(`${title} to ${gameTitle(first.rules)}`);
  alertPlayer({ id: first.id, title, body: gameTitle(first.rules) });
}

/** @param {Schemas["Challenge"]} challenge @param {number} more */
function contents(challenge, more) {
  const { id, rules, rated, rating, clock, unlisted } = challenge;
  /** @param {() => Promise<unknown>} send */
  const answer = (send) => () => {
    answered.add(id);
    draw();
    send().catch((error) => {
      answered.delete(id);
      toast(error);
    });
  };
  // Loaded only now, since every page has this module and few players are challenged on it.
  const accept = answer(async () => (await import("./accepting.js")).accept(challenge));
  const decline = answer(() => asAccount((token) => post(`/v1/challenges/${id}/decline`, undefined, { token })));
  const terms = [rated ? "Rated" : "Casual", clock && `${duration(clock.turn)} a turn`, unlisted && "Unlisted"];
  return [
    h(
      "div",
      {},
      h("b", { class: "tagged" }, markedName(challenge, { link: false }), rating !== null && h("small", {}, rating)),
      h("small", { class: "clip" }, `Challenge: ${gameTitle(rules)}`),
      h("small", { class: "clip" }, [...terms, more && `${more} more`].filter(Boolean).join(" · ")),
    ),
    h("button", { class: "button small quiet", key: `decline ${id}`, onclick: decline }, "Decline"),
    h("button", { class: "button small primary", key: `accept ${id}`, onclick: accept }, "Accept"),
  ];
}

onHoldings(draw);
