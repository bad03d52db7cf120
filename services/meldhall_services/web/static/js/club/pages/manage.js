/** The secretary's page. */

import { banner, button, link } from "../../tournament/layout.js";
import { h } from "../../ui/dom.js";
import { openForm } from "../../ui/form-dialog.js";
import { field } from "../../ui/forms.js";
import { panel } from "../../ui/panels.js";
import { publicLink, shareLink } from "../../ui/share.js";
import { counted } from "../../ui/words.js";
import { ownLinkButtons } from "../own-link.js";
import { api, heading, home, keepTitle, loading, read, root, show, tabbed } from "../page.js";
import { eventWords } from "../panes/events.js";
import { admitted, change, secretary, secretaryPage, token } from "../secretary/access.js";
import { consoleLink, eventsPane } from "../secretary/events.js";
import { importMembers, membersPane, nameInput, secretariesPanel } from "../secretary/people.js";
import { seasonsPane, startSeason } from "../secretary/seasons.js";

/** @param {Schemas["ClubView"]} view @param {Schemas["EventList"]} live @returns {import("../../tournament/layout.js").Banner} */
function nextStep({ members, events, seasons }, live) {
  const event = live.items.find(({ status }) => status === "playing") ?? live.items[0];
  const season = seasons.find(({ ended }) => !ended);
  if (event) {
    const notes = [event.season && "It counts for the season only once you close it, in its console."];
    const over = event.status === "playing" ? "In play" : "Not started";
    return {
      over,
      title: event.name,
      words: eventWords(event),
      notes,
      actions: consoleLink(event, "Open its console", "primary"),
    };
  }
  if (!members) {
    const notes = [
      secretary &&
        !secretary.claimed &&
        "Only this browser has your secretary’s link. Save a copy: “Use on another device”, below.",
    ];
    const words = "From a spreadsheet, or paste their names. They need no accounts.";
    return {
      over: "Step 1 of 3",
      title: "Add your members",
      words,
      notes,
      actions: button("Import members", importMembers, "primary"),
    };
  }
  if (!season) {
    const words = "A season adds up your events to a table. An event outside one is a friendly.";
    const [last] = seasons;
    if (last) {
      const actions = [
        button("Start the next season", startSeason, "primary"),
        link("See the final table", `/seasons/${last.id}`),
      ];
      return { over: last.name, title: "The season is over", words, actions };
    }
    return {
      over: "Step 2 of 3",
      title: "Start a season",
      words,
      actions: button("Choose its scoring", startSeason, "primary"),
    };
  }
  const create = link("Create an event", secretaryPage("new"), "primary");
  if (events)
    return {
      over: season.name,
      title: "Ready for the next event",
      words: "It starts from the last one’s plan.",
      actions: [create, link("See the table", `/seasons/${season.id}`)],
    };
  const words = "Give each member their link, too: it opens all the club’s events on their phone.";
  return {
    over: "Step 3 of 3",
    title: "Create the first event",
    words,
    actions: [create, link("Print the links", secretaryPage("links"))],
  };
}

/** @param {Schemas["ClubView"]} view */
function clubPane({ name: now }) {
  function rename() {
    const name = nameInput(now);
    const submit = (/** @type {string} */ key) => change("name", { name: name.value.trim() }, key);
    openForm({ title: "Rename the club", body: field("Name", name), yes: "Rename", submit });
  }
  const share = () => shareLink({ title: now, link: publicLink(home) });
  const own = panel(
    "The club",
    h("div", { class: "row" }, button("Share its page", share), button("Rename the club", rename)),
  );
  return h("div", { class: "halves" }, secretariesPanel(), own);
}

function page() {
  /** @type {[Schemas["ClubView"] | undefined, Schemas["EventList"] | undefined]} */
  const [view, live] = [read(api), read(`${api}/events?live=true`, token)];
  if (!view || !live) return [heading(root.dataset.name ?? "", ""), loading()];
  keepTitle(view.name);
  return [
    heading(
      view.name,
      `${secretary ? `Secretary: ${secretary.name}` : "As the operator"} · ${counted(view.members, "member")}`,
      link("Public page", home, "small"),
    ),
    banner(nextStep(view, live)),
    tabbed(
      {
        events: { label: "Events", draw: () => eventsPane(view) },
        members: { label: "Members", draw: () => membersPane(view) },
        seasons: { label: "Seasons", draw: () => seasonsPane(view) },
        club: { label: "Club", draw: () => clubPane(view) },
      },
      view.events ? "events" : "members",
    ),
    secretary && ownLinkButtons(secretary),
  ];
}

if (await admitted()) show(page);
