/** What the kinds of report are called. */

/** @type {Record<Schemas["FiledReport"]["category"], string>} */
export const CATEGORIES = {
  offensive_name: "An offensive name",
  impersonation: "Posing as someone else",
  cheating: "Cheating",
  stalling: "Stalling or spoiling games",
  other: "Something else",
};
