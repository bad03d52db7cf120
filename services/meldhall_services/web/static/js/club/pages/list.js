/** All the clubs, one's own first, and founding one. */

import { asAccount, onSession, signedIn } from "../../account/session.js";
import { operatorToken } from "../../browser/address.js";
import { get, post } from "../../server/api.js";
import { button, link } from "../../tournament/layout.js";
import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field } from "../../ui/forms.js";
import { accountLinks, ownClubs } from "../links.js";
import { asListed, listing, noClubs } from "../listing.js";
import { loading, read, redraw, root, show } from "../page.js";

const { founders } = root.dataset;
const operator = operatorToken();
let pages = 1;
/** @type {import("../listing.js").Listed[]} */
let own = [];

/** A club that the server no longer has is passed over. */
async function findOwn() {
  await accountLinks().catch(toast);
  own = (await Promise.all(ownClubs().map((id) => get(`/v1/clubs/${id}`).then(asListed, () => [])))).flat();
  redraw();
}

function found() {
  const name = h("input", { required: true, maxlength: 100, autocomplete: "off", autofocus: true });
  const secretary = h("input", { required: true, autocomplete: "name", value: signedIn()?.handle });
  const typed = h("input", { type: "password", required: true, autocomplete: "off", pattern: "[ -~]+" });
  const asksToken = founders === "operator" && !operator;
  openForm({
    title: "Found a club",
    body: [
      asksToken &&
        h(
          "p",
          { class: "notice" },
          "Only this server’s operator founds clubs. Ask them to found yours, and to send you its secretary’s link.",
        ),
      field("The club’s name", name),
      field("The secretary’s name", secretary, "Both names are public. The secretary adds members and creates events."),
      asksToken && field("Operator’s token", typed),
    ],
    yes: "Found the club",
    async submit(key) {
      const body = { name: name.value.trim(), secretary: secretary.value.trim() };
      const send = (/** @type {string} */ token) => post("/v1/clubs", body, { token, key });
      const given = operator || typed.value.trim();
      const { id, token } = await (given || !signedIn() ? send(given) : asAccount(send));
      location.assign(`/clubs/${id}/manage#${token}`);
    },
  });
}

/** @param {string} label */
function founding(label) {
  const needsAccount = founders === "accounts" && !operator && !signedIn();
  return needsAccount ? link(`Sign in to ${label.toLowerCase()}`, "/account") : button(label, found);
}

function everyClub() {
  /** @type {Schemas["ClubSummaryPage"][]} */
  const loaded = [read("/v1/clubs")];
  while (loaded.length < pages && loaded.at(-1)?.next) loaded.push(read(`/v1/clubs?before=${loaded.at(-1)?.next}`));
  if (!loaded[0]) return loading();
  const clubs = loaded.flatMap((page) => page?.items ?? []);
  const more = () => {
    pages = loaded.length + 1;
    redraw();
  };
  return [
    clubs.length
      ? h(
          "div",
          { class: "columns" },
          clubs.map((club) => listing(club, operator)),
        )
      : noClubs(founding("Found the first")),
    loaded.at(-1)?.next && h("div", { class: "row" }, button("More clubs", more)),
  ];
}

show(() => [
  h(
    "header",
    { class: "heading" },
    h(
      "div",
      {},
      h("h1", {}, "Clubs"),
      h("p", { class: "muted" }, "Regular evenings, online or with real cards, that add up to a season."),
    ),
    founding("Found a club"),
  ),
  own.length > 0 &&
    h(
      "section",
      { class: "stack", key: "own", "aria-label": "Your clubs" },
      h("h2", {}, "Your clubs"),
      h(
        "div",
        { class: "columns" },
        own.map((club) => listing(club)),
      ),
    ),
  h(
    "section",
    { class: "stack", key: "all", "aria-label": "All clubs" },
    own.length > 0 && h("h2", {}, "All clubs"),
    everyClub(),
  ),
]);
onSession(findOwn);
findOwn();
