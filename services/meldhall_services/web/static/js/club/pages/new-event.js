/** The form that creates a club's event. It starts from the last one's plan, since a league repeats. */

import { get, post, uuid } from "../../server/api.js";
import { button } from "../../tournament/layout.js";
import { form, plan, planPanels, repeat, suggest } from "../../tournament/plan-form.js";
import { messageOf } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { checkField, field, select } from "../../ui/forms.js";
import { panel } from "../../ui/panels.js";
import { figure } from "../../ui/words.js";
import { allMembers } from "../members.js";
import { api, club, root } from "../page.js";
import { admitted, secretaryPage, token } from "../secretary/access.js";

const key = uuid();
const refusal = h("p", { class: "notice bad", role: "alert" });

/** "Week 3" is followed by "Week 4". @param {string} name */
function following(name) {
  return name.replace(/\d+$/, (number) => (number.length > 3 ? number : String(Number(number) + 1)));
}

/**
 * @param {Schemas["MemberLine"][]} members
 * @param {Entrant[] | null} before the last event's entrants
 * @param {boolean} wasSeeded
 */
function whoComes(members, before, wasSeeded) {
  const anyRated = members.some(({ rating }) => rating !== null);
  const seeded = h("input", { type: "checkbox", checked: anyRated && wasSeeded });
  const boxes = members.map(({ number }) => h("input", { type: "checkbox", checked: true, value: number }));
  // Equals are seeded in their order of entry, so one order would give the same first round every week.
  const lots = crypto.getRandomValues(new Uint32Array(boxes.length));
  const drawn = [...boxes.keys()].sort((a, b) => lots[a] - lots[b]).map((index) => boxes[index]);
  const ticked = () => drawn.filter(({ checked }) => checked).map(({ value }) => Number(value));
  const count = h("p", { role: "status" });
  function showCount() {
    count.textContent = `${figure(ticked().length)} of ${figure(members.length)} ticked. You can add latecomers and guests in the event’s console.`;
  }
  /** @param {string} label @param {(member: number) => boolean} comes */
  const ticking = (label, comes) =>
    button(
      label,
      () => {
        for (const box of boxes) box.checked = comes(Number(box.value));
        showCount();
      },
      "small",
    );
  const came = new Set(before?.filter(({ attendance }) => attendance === "present").map(({ member }) => member));
  showCount();
  const element = panel(
    "Who comes",
    h(
      "div",
      { class: "row" },
      ticking("Everyone", () => true),
      ticking("Nobody", () => false),
      before && ticking("As last time", (member) => came.has(member)),
    ),
    h(
      "div",
      { class: "ticks", onchange: showCount },
      members.map(({ name }, index) => checkField(name, boxes[index])),
    ),
    count,
    anyRated &&
      checkField(
        "Seed by the ratings in the members’ list",
        seeded,
        "The same players then get the same first round each time. Otherwise it is drawn by lot.",
      ),
  );
  return { element, ticked, seeded };
}

async function fill() {
  /** @type {[Schemas["ClubView"], Schemas["EventList"], Schemas["MemberLine"][]]} */
  const [view, { items }, members] = await Promise.all([get(api), get(`${api}/events?limit=1`), allMembers(club)]);
  const last = items.at(0);
  const path = `/v1/tournaments/${last?.id}`;
  /** A damaged event has no plan to give. @type {[Overview, Entrant[]] | [null, null]} */
  const [earlier, before] = (last && (await Promise.all([get(path), get(`${path}/players`)]).catch(() => null))) ?? [
    null,
    null,
  ];
  const running = view.seasons.filter(({ ended }) => !ended);
  const usual = running.find(({ id }) => id === last?.season) ?? running.at(0);
  /** @type {[string, string][]} */
  const seasons = running.map(({ id, name }) => [id, name]);
  const season = select([...seasons, ["", "None: a friendly"]], usual?.id ?? "");
  const open = h("input", { type: "checkbox", checked: last?.open ?? true });
  const coming = whoComes(
    members.filter(({ left }) => !left),
    before,
    last?.seeded ?? false,
  );
  const [event, ...others] = planPanels({
    first: field(
      "Season",
      season,
      "The event counts for it once you have closed the event. A friendly gives no points and no ratings.",
    ),
    door: checkField("Other members can enter themselves", open, "By their own link to the club."),
    listed: true,
  });
  if (earlier) repeat(earlier);
  const follows = last && (last.season ?? undefined) === usual?.id;
  suggest(
    follows ? following(last.name) : `Event ${(usual?.events ?? view.events) + 1}`,
    earlier?.plan.check_in ?? false,
  );

  const create = h("button", { class: "button primary" }, "Create the event");
  const about = [
    earlier && last && ["The plan is that of ", h("b", {}, last.name), ". "],
    "It cannot be changed once the event is created.",
  ];
  form.append(
    h("p", { class: "muted" }, about),
    event,
    coming.element,
    ...others,
    h("div", { class: "stack sending" }, refusal, create),
  );
  form.onsubmit = async (submitted) => {
    submitted.preventDefault();
    create.disabled = true;
    const planned = plan();
    const settings = { ...earlier?.settings, ...planned.settings };
    const who = { members: coming.ticked(), open: open.checked, seeded: coming.seeded.checked };
    const body = { ...planned, ...who, settings, season: season.value || null };
    try {
      const created = await post(`${api}/events`, body, { token, key });
      location.replace(`/tournaments/${created.id}/direct#${created.token}`);
    } catch (error) {
      refusal.textContent = messageOf(error);
      create.disabled = false;
    }
  };
}

if (await admitted()) {
  root.querySelector(".above a")?.setAttribute("href", secretaryPage("manage"));
  await fill().catch((error) => form.append(h("p", { class: "notice bad", role: "alert" }, messageOf(error))));
}
