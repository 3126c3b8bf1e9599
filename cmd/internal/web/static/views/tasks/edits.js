// What an agent asks to write.
import { plural, visible } from "../../lib/format.js";
import { html } from "../../lib/view.js";

/** @import { Edit } from "../../lib/types.js" */

/** @type {Record<string, string>} */
const verbs = { "write": "Writes the whole of", "change": "Changes", "replace-all": "Changes every such place in", "delete": "Deletes" };

/** @type {Record<string, string>} */
const lineKinds = { "+": "added", "-": "removed", "@": "gap" };

/** @param {{edit: Edit}} props */
function FileEdit({ edit: { path, kind, movedTo, diff, leftOut } }) {
  const lines = diff ? diff.replace(/\n$/, "").split("\n") : [];
  return html`<figure class="edit">
    <figcaption>${verbs[kind]} <code>${visible(path)}</code>${movedTo && html`, and moves it to <code>${visible(movedTo)}</code>`}</figcaption>
    ${lines.length > 0 && html`<pre>${lines.map((line) => html`<span data-kind=${lineKinds[line[0]]}>${visible(line)}</span>`)}</pre>`}
    ${leftOut && html`<p class="note warn">This lacks its last ${plural(leftOut, "byte")}, since the request is too long.</p>`}
  </figure>`;
}

/** @param {{edits: Edit[]}} props */
export function Edits({ edits }) {
  return html`<div class="stack tight">${edits.map((edit) => html`<${FileEdit} edit=${edit} />`)}</div>`;
}
