// How a landing or a resolving has ended, and the way back from the last landing.
import { Dialog } from "../../lib/dialog.js";
import { plural, sentence, visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { Ago, Command } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { CheckItem } from "../tasks/verdict.js";
import { Obstacles, RemedyControl, Warnings } from "./obstacles.js";
import { Resolutions } from "./resolutions.js";

/** @import { Check } from "../../lib/types.js" */
/** @import { Controls } from "./obstacles.js" */
/** @import { LastLanding, Outcome } from "./types.js" */

/** @param {{checks?: Check[]}} props */
function Checks({ checks = [] }) {
  return html`<ul class="steps">${checks.map((check) => html`<${CheckItem} key=${check.name} check=${check} />`)}</ul>`;
}

/** @param {string[]} ids */
const nameAll = (ids) => (ids.length > 4 ? plural(ids.length, "task") : ids.join(", "));

/** @param {{last: LastLanding, onClose: () => void, onUndo: (last: LastLanding) => void}} props */
function UndoDialog({ last, onClose, onUndo }) {
  const branch = html`<code>${visible(last.branch)}</code>`;
  const undo = () => {
    onClose();
    onUndo(last);
  };
  return html`<${Dialog} title="Undo this landing?" onClose=${onClose} closeLabel="Keep it" onSubmit=${undo}
    button=${html`<button class="button danger">Take it back</button>`}>
    <p>${last.before ? html`${branch} goes back to <code>${last.before.slice(0, 10)}</code>` : html`The branch ${branch} is deleted`}, without ${last.tasks.join(", ")}.</p>
    <p class="muted">The tasks keep their work, and can land again.${last.published && " What has been pushed stays on the remote."}</p>
  <//>`;
}

/**
 * The landing that can be taken back. The server knows its checks only if it ran them itself.
 * @param {{last: LastLanding, outcome?: Outcome, busy: boolean, onUndo?: (last: LastLanding) => void}} props
 */
export function Landed({ last, outcome, busy, onUndo }) {
  // The question stays about the landing for which it was asked.
  const [asked, setAsked] = useState(/** @type {LastLanding | null} */ (null));
  const own = outcome?.landing?.after === last.after && !outcome.obstacles ? outcome : undefined;
  const checks = own?.landing?.checks;
  return html`<div class="stack land-landed">
    <div class="land-line">
      <span class="mark good"><${Icon} name="check" /></span>
      <div class="grow" role="status">
        <strong>${last.published ? "Published" : "Landed"} ${nameAll(last.tasks)} on <code>${visible(last.branch)}</code></strong>
        <small>Now at <code>${last.after.slice(0, 10)}</code>, <${Ago} time=${last.at} />${checks?.length === 0 && ". No checks are configured, so this tree is unverified"}</small>
      </div>
      ${onUndo && html`<button class="button" aria-disabled=${busy} onClick=${() => setAsked(last)}>Undo…</button>`}
    </div>
    <${Checks} checks=${checks} />
    <${Warnings} warnings=${own?.warnings} />
    ${last.pull && html`<div class="stack tight"><small>${sentence(last.pull.why)}, in your terminal</small><${Command} text=${last.pull.command} /></div>`}
    ${asked && html`<${UndoDialog} last=${asked} onClose=${() => setAsked(null)} onUndo=${onUndo} />`}
  </div>`;
}

/** A landing that failed or had nothing to land, or a resolving. @param {Controls & {outcome: Outcome, mayRetry: boolean, onDismiss: () => void}} props */
export function Ended({ outcome, mayRetry, onDismiss, ...controls }) {
  const { doing, landing, resolved, obstacles } = outcome;
  return html`<div class="stack land-ended">
    <div class="row">
      <h3 class="grow">${doing === "land" ? "Nothing has landed" : "Resolving has ended"}</h3>
      <small><${Ago} time=${outcome.endedAt} /></small>
      ${mayRetry && html`<${RemedyControl} remedy=${{ action: "land-retry" }} ...${controls} />`}
      <button class="button quiet" onClick=${onDismiss}>Dismiss</button>
    </div>
    <${Obstacles} obstacles=${obstacles} tone="bad" ...${controls} />
    ${landing && !obstacles && html`<p class="note">There was nothing to land on ${visible(landing.branch)}.</p>`}
    ${resolved && html`<${Resolutions} projectId=${controls.projectId} resolved=${resolved} files=${outcome.resolutionFiles} />`}
    <${Checks} checks=${landing?.checks} />
    ${doing === "land" && html`<${Warnings} warnings=${outcome.warnings} />`}
  </div>`;
}
