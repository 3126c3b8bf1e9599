// Landing the tasks that are on the screen.
import { Command } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @typedef {{id: string, tree: string}} ShownTask */

/** @param {{projectId: string, shown: ShownTask[], clashing?: ShownTask[], anyLanding?: boolean}} props */
export function LandPanel({ shown }) {
  return shown.length > 0 && html`<${Command} text="git deckent land ${shown.map(({ id }) => id).join(" ")}" />`;
}
