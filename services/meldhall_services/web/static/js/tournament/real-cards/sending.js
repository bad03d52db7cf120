/** Commands about one match, whose answer is shown at once. */

import { Problem, post } from "../../server/api.js";
import { amend, api, refresh } from "../tournament.js";

/** @param {Fixture} fixture @param {string} route @param {object} fields @param {string} token @returns {Promise<Fixture>} */
export async function sendAbout({ round, number }, route, fields, token) {
  try {
    /** @type {Schemas["TableStored"]} */
    const { table } = await post(`${api}/${route}`, { round, table: number, ...fields }, { token });
    amend(`/rounds/${round}`, (/** @type {Round} */ { tables }) => tables.splice(number - 1, 1, table));
    amend("/me", (/** @type {Me} */ { whereabouts }) => {
      if (whereabouts?.table?.table === table.table) whereabouts.table = table;
    });
    return table;
  } catch (error) {
    refresh();
    if (!(error instanceof Problem && error.passing) || error.status === 429) throw error;
    throw new Error("The server did not answer, so this may not have been recorded. It is safe to send it again");
  }
}
