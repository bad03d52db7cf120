/** A secretary's care of the members and the other secretaries. */

import { get } from "../../server/api.js";
import { importNames, nameKey } from "../../tournament/director/list-import.js";
import { button, link } from "../../tournament/layout.js";
import { openChoices } from "../../ui/choices.js";
import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field, select } from "../../ui/forms.js";
import { panel } from "../../ui/panels.js";
import { shareLink } from "../../ui/share.js";
import { counted } from "../../ui/words.js";
import { allMembers } from "../members.js";
import { api, club, loading, read } from "../page.js";
import { memberList } from "../panes/lists.js";
import { change, secretary, secretaryPage, token } from "./access.js";

/** @import {Office} from "../links.js" */
/** @typedef {{number: number, name: string}} Person */

const PATHS = { member: "members", secretary: "secretaries" };

/** @param {Schemas["ClubView"]} view */
export function membersPane(view) {
  const tools = [
    button("Import a list", importMembers, "small"),
    button("Add a member", () => add("member"), "small"),
    view.members > 0 && link("Print the links", secretaryPage("links"), "small"),
  ];
  /** @param {Schemas["MemberLine"]} member */
  const actions = (member) => [
    !member.left && about("Link", member, () => showLink("member", member.number)),
    about("Manage", member, () => manageMember(member)),
  ];
  return [h("div", { class: "row adding", key: "adding" }, tools), memberList(view, actions)];
}

export function secretariesPanel() {
  /** @type {Schemas["ClubLinks"] | undefined} */
  const found = read(`${api}/links?office=secretary`, token);
  const lines = found?.links
    .filter((each) => each.link)
    .map((each) => {
      const isOwn = each.number === secretary?.number;
      return h(
        "li",
        { class: "row apart", key: each.number },
        h("span", { class: "whom" }, each.name, isOwn && " (you)"),
        !isOwn && about("Manage", each, () => manageSecretary(each)),
      );
    });
  const removed = found?.links
    .filter((each) => !each.link)
    .map((each) =>
      h(
        "li",
        { class: "row apart muted", key: each.number },
        h("span", { class: "whom" }, `${each.name} (removed)`),
        about("Bring back", each, () => renew("secretary", each, true)),
      ),
    );
  return panel(
    "Secretaries",
    h("p", { class: "muted" }, "Each can do all that you can. With a second one, a lost link does not lock the club."),
    lines ? h("ul", { class: "stack plain" }, lines, removed) : loading(),
    h(
      "div",
      { class: "row" },
      button("Add a secretary", () => add("secretary")),
    ),
  );
}

/** A button in the line of somebody or something. @param {string} label @param {{name: string}} subject @param {() => unknown} onclick */
export function about(label, { name }, onclick) {
  return h("button", { class: "button small", key: label, "aria-label": `${label}: ${name}`, onclick }, label);
}

export function importMembers() {
  importNames({
    title: "Import members",
    reader: `${api}/members/reading`,
    token,
    taken: async () => new Set((await allMembers(club)).map(({ name }) => nameKey(name))),
    label: (count) => `Add ${counted(count, "member")}`,
    send: (members, key) => change("members", { members }, key),
  });
}

/** @param {string} [value] */
export function nameInput(value) {
  return h("input", { required: true, maxlength: 100, autocomplete: "off", autofocus: true, value });
}

/** Their link is shown at once. @param {Office} office */
function add(office) {
  const name = nameInput();
  const rating = h("input", { type: "number", min: 0, inputmode: "numeric" });
  openForm({
    title: `Add a ${office}`,
    body: [
      field("Name", name, "It is public."),
      office === "member" && field("Rating", rating, "For seeding. It may be left empty."),
    ],
    yes: "Add",
    async submit(key) {
      const person = { name: name.value.trim().replace(/\s+/g, " ") };
      const members = [{ ...person, rating: rating.value ? Number(rating.value) : null }];
      await change(PATHS[office], office === "member" ? { members } : person, key);
      /** @type {Person[]} */
      const all = office === "member" ? await allMembers(club) : (await get(api)).secretaries;
      const added = all.find((each) => nameKey(each.name) === nameKey(person.name));
      if (added) await showLink(office, added.number);
    },
  });
}

/** @param {Office} office @param {number} number */
async function showLink(office, number) {
  try {
    const [{ name, link: address, claimed }] = (await get(`${api}/links?office=${office}&number=${number}`, { token }))
      .links;
    const use =
      office === "member" ? "It opens all the club’s events, on any device." : "Whoever has it can run the club.";
    const note = claimed
      ? "An account has claimed it, so it works only where that is signed in. If the account is lost, replace the link."
      : `Give it to them alone. ${use}`;
    if (address) shareLink({ title: `Link for ${name}`, link: address, note });
  } catch (error) {
    toast(error);
  }
}

/** @param {Schemas["MemberLine"]} member */
function manageMember(member) {
  const { name, left } = member;
  openChoices(name, null, [
    ["Rename", "On the club’s pages, and in seasons that are running.", () => rename(member)],
    left
      ? ["Bring back", "With their results, and a new link.", () => renew("member", member, true)]
      : ["Replace their link", "For a link in the wrong hands, or a lost account.", () => renew("member", member)],
    ["Merge into another member", "For somebody who is on the list twice.", () => merge(member).catch(toast)],
    !left && ["Take off the list", "Their link ends, and their results stay.", () => remove("member", member)],
  ]);
}

/** @param {Person} person */
function manageSecretary(person) {
  openChoices(person.name, null, [
    ["Show their link", "A QR code to scan, or a link to send.", () => showLink("secretary", person.number)],
    ["Replace their link", "For a link that is lost, or in the wrong hands.", () => renew("secretary", person)],
    ["Remove", "They lose the console of every event too.", () => remove("secretary", person)],
  ]);
}

/** @param {Person} member */
function rename({ number, name: was }) {
  const name = nameInput(was);
  openForm({
    title: `Rename ${was}`,
    body: field("Name", name, "Events that they have entered keep the name that they had."),
    yes: "Rename",
    submit: (key) => change(`members/${number}/name`, { name: name.value.trim() }, key),
  });
}

/** @param {Office} office @param {Person} person @param {boolean} [hasLeft] */
function renew(office, { number, name }, hasLeft) {
  const events =
    office === "member" ? " If it has opened an event in play, replace their link in that event’s console too." : "";
  openForm({
    title: hasLeft ? `Bring back ${name}?` : `Replace the link of ${name}?`,
    body: h(
      "p",
      {},
      hasLeft ? "They get a new link." : `The old one stops working, and no account holds the new one.${events}`,
    ),
    yes: hasLeft ? "Bring back" : "Replace it",
    async submit(key) {
      await change(`${PATHS[office]}/${number}/link`, undefined, key);
      await showLink(office, number);
    },
  });
}

/** @param {Office} office @param {Person} person */
function remove(office, { number, name }) {
  openForm({
    title: `Remove ${name}?`,
    body: h("p", {}, "Their link stops working. You can bring them back later."),
    yes: "Remove",
    danger: true,
    submit: (key) => change(`${PATHS[office]}/${number}/leave`, undefined, key),
  });
}

/** @param {number} [except] */
export async function memberChoice(except) {
  const others = (await allMembers(club)).filter(({ number }) => number !== except);
  /** @type {[OptionValue, string][]} */
  const choices = others.map(({ number, name, left }) => [number, left ? `${name} (left)` : name]);
  return select([["", "Choose one"], ...choices], "", { required: true });
}

/** @param {Person} member */
async function merge({ number, name }) {
  const kept = await memberChoice(number);
  openForm({
    title: `Merge ${name}`,
    body: [
      field("Into", kept, `They get the results of ${name}, whose name and link go.`),
      h("p", { class: "notice warn" }, "This cannot be undone. The season’s audit shows it, with your name."),
    ],
    yes: "Merge",
    danger: true,
    submit: (key) => change("merge", { keep: Number(kept.value), merge: number }, key),
  });
}
