/** The lobby's ways to an opponent: a tap on a game, on somebody who is waiting, or a challenge. */

import { onSession, signedIn } from "../account/session.js";
import { gameTitle, site } from "../server/site.js";
import { byId, h, patch } from "../ui/dom.js";
import { openChallenge } from "./challenge.js";
import { meet, seekOpponent } from "./opponent.js";
import { areSameTerms, setWantsRated, termsWords, usualTerms, wantsRated } from "./terms.js";
import { openTerms } from "./terms-form.js";
import { isOwn, onWaiting, waiting, waitingRow } from "./waiting-list.js";

const PAGE = 6;

const rated = /** @type {HTMLInputElement} */ (byId("rated"));
let wanted = PAGE;

function draw() {
  const others = waiting.filter((seek) => !isOwn(seek));
  byId("rated-choice").hidden = !signedIn();
  rated.checked = wantsRated();
  for (const game of site.games) {
    const terms = usualTerms(game);
    const people = others.filter((seek) => areSameTerms(seek, terms) && (terms.bots || !seek.bot)).length;
    patch(byId(`terms-${game.name}`), termsWords(terms, true), people > 0 && ` · ${people} waiting`);
  }
  const rows = others.slice(0, wanted).map((seek) => {
    const verb = seek.rated && !signedIn() ? "Sign up to play" : "Play";
    return waitingRow(seek, `${gameTitle(seek.rules)} · ${termsWords(seek, true)}`, verb, () => meet(seek));
  });
  const more = () => {
    wanted += PAGE;
    draw();
  };
  patch(
    byId("waiting"),
    rows.length
      ? h("div", { class: "columns" }, rows)
      : h("p", { class: "muted" }, "Nobody is waiting. Tap Play under a game to be the first."),
    others.length > wanted && h("div", { class: "row" }, h("button", { class: "button", onclick: more }, "Show more")),
  );
}

for (const game of site.games) {
  byId(`seek-${game.name}`).onclick = () => seekOpponent(usualTerms(game));
  byId(`choose-${game.name}`).onclick = () => openTerms(game, draw);
}
rated.onchange = () => {
  setWantsRated(rated.checked);
  draw();
};
byId("challenge-someone").onclick = () => openChallenge();
onSession(draw);
onWaiting(draw);
draw();
