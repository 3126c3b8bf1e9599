// What a task's agent says of its work.
import { sentence, visible } from "../../lib/format.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @param {string} text */
const prose = (text) => html`<p class="prose">${visible(text.replaceAll("\r\n", "\n"))}</p>`;

/** @param {{task: import("../../lib/types.js").Task}} props */
export function Summary({ task: { summary, notes, assumptions } }) {
  if (!summary && !notes && !assumptions) return null;
  return html`<${Panel} title="The agent's summary">
    <div class="stack padded brief" tabindex="0">
      ${summary && prose(summary)}
      ${notes && html`<div><small>The worker's notes</small>${prose(notes)}</div>`}
      ${assumptions?.map((assumption) => html`<div class="note warn">${prose(sentence(assumption))}</div>`)}
    </div>
  <//>`;
}
