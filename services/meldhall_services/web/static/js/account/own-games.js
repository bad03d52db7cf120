/** The download of all an account's finished games. */

import { get } from "../server/api.js";
import { toast } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/share.js";
import { asAccount } from "./session.js";

const LABEL = "Download my games";
const PATIENCE_MS = 6 * 3_600_000; // for the whole file, which the server paces

export function ownGamesButton() {
  const button = h("button", { class: "button", onclick }, LABEL);
  let busy = false;

  /** @param {MouseEvent} click */
  async function onclick(click) {
    if (busy || click.detail > 1) return; // a short download is over before the second tap of a double one
    busy = true;
    button.textContent = "Collecting your games…";
    try {
      const log = await asAccount((token) =>
        get("/v1/account/games/log", { token, as: "blob", patience: PATIENCE_MS }),
      );
      if (log.size) download("meldhall-games.jsonl", log);
      else toast("You have not finished a game with this account yet");
    } catch (error) {
      toast(error);
    } finally {
      busy = false;
      button.textContent = LABEL;
    }
  }

  return button;
}
