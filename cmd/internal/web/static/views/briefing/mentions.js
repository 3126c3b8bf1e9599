import { ForgeLinks } from "../../lib/forge.js";
import { visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { html } from "../../lib/view.js";

/**
 * A list of tasks, each of which leads to its place on the page.
 * @param {{mentions: {id: string, title: string, why?: string, unread?: boolean, task?: import("../../lib/types.js").Task}[], go: (id: string) => void}} props
 */
export function Mentions({ mentions, go }) {
  return html`<ul class="br-mentions ${mentions.some(({ why }) => why) ? "" : "br-titles"}">
    ${mentions.map(({ id, title, why, unread, task }) => html`<li key=${id} data-task=${id}>
      <button data-harmless onClick=${() => go(id)}>
        <span class="br-dot" data-unread=${unread}>${unread && html`<span class="visually-hidden">Unread: </span>`}</span>
        <code>${id}</code> <span>${visible(title)}</span>
      </button>
      ${why && html` <span class="muted"><${Hint} text=${visible(why)} /></span>`}
      ${task && html`<${ForgeLinks} task=${task} />`}
    </li>`)}
  </ul>`;
}
