/** A secretary's events: the way to each console, dropping one, and counting a guest as a member. */

import { link } from "../../tournament/layout.js";
import { openChoices } from "../../ui/choices.js";
import { toast } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field, select } from "../../ui/forms.js";
import { eventList } from "../panes/events.js";
import { change, secretaryPage, token } from "./access.js";
import { about, memberChoice } from "./people.js";

/** @import {ClubEvent} from "../panes/events.js" */

/** @param {Schemas["ClubView"]} view */
export function eventsPane({ seasons }) {
  /** @param {ClubEvent} event */
  function actions(event) {
    const isFinal = event.status === "dropped" || seasons.some(({ id, ended }) => ended && id === event.season);
    return [
      event.status !== "closed" && consoleLink(event, "Console", "small"),
      !isFinal && about("Manage", event, () => manage(event)),
    ];
  }
  return [
    h("div", { class: "row adding", key: "adding" }, link("New event", secretaryPage("new"), "small")),
    eventList({ token, actions }),
  ];
}

/** On this page's own origin, where the device's links are kept. @param {ClubEvent} event @param {string} label @param {string} kind */
export function consoleLink(event, label, kind) {
  const { pathname, hash } = new URL(event.console ?? "", location.href);
  return link(label, pathname + hash, kind, { "aria-label": `${label}: ${event.name}` });
}

/** @param {ClubEvent} event */
function manage(event) {
  const hasGuests = Boolean(event.guests?.length);
  openChoices(event.name, null, [
    hasGuests && [
      "Count a guest as a member",
      "For somebody who has joined since, or a misspelt name.",
      () => countGuest(event).catch(toast),
    ],
    ["Drop it", "It counts for nothing, and the season can end without it.", () => drop(event)],
  ]);
}

/** @param {ClubEvent} event */
async function countGuest({ id, guests = [] }) {
  const guest = select(
    guests.map(({ player, name }) => [player, name]),
    guests[0].player,
  );
  const member = await memberChoice();
  openForm({
    title: "Count a guest as a member",
    body: [
      field("The guest", guest),
      field("Is the member", member, "Somebody new must be added to the members first."),
      h("p", { class: "notice warn" }, "This cannot be undone. The season’s audit shows it, with your name."),
    ],
    yes: "Count them",
    submit: (key) => change(`events/${id}/guests`, { player: Number(guest.value), member: Number(member.value) }, key),
  });
}

/** @param {ClubEvent} event */
function drop({ id, name }) {
  const reason = h("input", { required: true, maxlength: 500, autocomplete: "off", autofocus: true });
  openForm({
    title: `Drop ${name}?`,
    body: [
      h("p", {}, "It will give no points and no ratings. This cannot be undone."),
      field("Reason", reason, "It is public, with your name."),
    ],
    yes: "Drop it",
    danger: true,
    submit: (key) => change(`events/${id}/drop`, { reason: reason.value.trim() }, key),
  });
}
