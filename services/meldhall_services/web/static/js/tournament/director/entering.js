/** Entering players: a list with its preview, one person, or house bots. */

import { allMembers } from "../../club/members.js";
import { get } from "../../server/api.js";
import { botChoices } from "../../table/house-bots.js";
import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field, select } from "../../ui/forms.js";
import { counted } from "../../ui/words.js";
import { api, view } from "../tournament.js";
import { importNames, nameKey } from "./list-import.js";
import { order, token } from "./orders.js";
import { showLink } from "./sharing.js";

/** @returns {Promise<Entrant[]>} */
const entered = () => get(`${api}/players`);

async function takenNames() {
  return new Set((await entered()).map(({ name }) => nameKey(name)));
}

/** Only a Swiss takes late entries, and only while it has a round to come. */
export function mayEnter() {
  return view.status === "registration" || view.round < Math.min(view.plan.rounds ?? 0, view.rounds);
}

export function importList() {
  importNames({
    title: "Import entrants",
    reader: `${api}/entrants/reading`,
    token,
    taken: takenNames,
    label: (count) => `Enter ${counted(count, "player")}`,
    send: (entrants, key) => order("entrants", { entrants }, key),
  });
}

/** In a club's event, offers the members who have not entered, and says whether a name is a guest's. @param {HTMLInputElement} name */
function memberChoices(name) {
  const { club } = view.plan;
  if (!club) return null;
  const [list, verdict] = [h("datalist", { id: "members" }), h("p", { class: "notice", role: "status" })];
  name.setAttribute("list", list.id);
  Promise.all([allMembers(club.id), entered()]).then(([members, entrants]) => {
    const present = new Set(entrants.map(({ member }) => member));
    const absent = members.filter(({ number, left }) => !left && !present.has(number));
    list.append(...absent.map((each) => h("option", { value: each.name })));
    name.oninput = () => {
      const typed = nameKey(name.value.trim());
      const isMember = members.some((each) => nameKey(each.name) === typed);
      const guest = "No member is listed under this name. A guest takes a place, and gets no points in the season.";
      verdict.textContent = typed && (isMember ? "A member of the club." : guest);
    };
    name.dispatchEvent(new Event("input"));
  }, toast);
  return [list, verdict];
}

/** Their link is shown at once, since they are standing at the desk. */
export function enterOne() {
  const name = h("input", { required: true, autocomplete: "off", autofocus: true });
  const rating = h("input", { type: "number", min: 0, inputmode: "numeric" });
  openForm({
    title: view.round ? "A late entry" : "Add a player",
    body: [
      view.round > 0 && h("p", {}, `They play from round ${view.round + 1}, and the rounds before score nothing.`),
      field("Name", name, view.plan.club ? "Choose a member, or type a guest’s name." : undefined),
      memberChoices(name),
      field("Rating", rating, "For seeding. It may be left empty."),
    ],
    yes: "Enter",
    async submit(key) {
      const entrant = { name: name.value.trim(), rating: rating.value ? Number(rating.value) : null };
      await order("entrants", { entrants: [entrant] }, key);
      const wanted = nameKey(entrant.name).replace(/\s+/g, " ");
      const found = (await entered()).find((each) => nameKey(each.name) === wanted);
      if (found && !found.member) showLink(found); // a member has the club's link
    },
  });
}

export function enterBots() {
  const count = h("input", { type: "number", required: true, min: 1, max: 500, value: 1 });
  const kind = select(botChoices(view.plan.rules), "strong");
  /** Kept, so that sending again after a lost answer sends the same names. @type {Set<string> | undefined} */
  let taken;
  openForm({
    title: "Add house bots",
    body: [
      h("p", {}, "The server plays for them. One evens out an odd field, so that nobody needs a bye."),
      h("div", { class: "fields" }, field("How many", count), field("Strength", kind)),
    ],
    yes: "Add",
    async submit(key) {
      taken ??= await takenNames();
      const entrants = [];
      for (let number = 1; entrants.length < Number(count.value); number++) {
        const name = `${kind.selectedOptions[0].text} ${number}`;
        if (!taken.has(nameKey(name))) entrants.push({ name, bot: kind.value });
      }
      await order("entrants", { entrants }, key);
    },
  });
}
