// What a review says besides its diff.
import { plural, visibleLine, visiblePath } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Empty } from "../../lib/parts.js";
import { atWork } from "../../lib/standing.js";
import { html } from "../../lib/view.js";
import { doubtsAbout } from "../tasks/remarks.js";
import { Concerns } from "./concerns.js";

/** @import { Review } from "./types.js" */

/** @param {{title: string, paths: string[], harmless?: boolean}} props */
function Listed({ title, paths, harmless }) {
  if (paths.length === 0) return null;
  return html`<details class="rv-warning ${harmless ? "rv-harmless" : ""}" open=${paths.length <= 3}>
    <summary><${Icon} name=${harmless ? "file" : "alert"} />${title}</summary>
    <ul>${paths.map((path) => html`<li><code>${visiblePath(path)}</code></li>`)}</ul>
  </details>`;
}

/** Whatever should be known before trusting the diff. @param {{projectId: string, review: Review}} props */
export function Warnings({ projectId, review }) {
  const { task, files, concerns, hidden, unsaved, prepared = [], remerged = [], mayIncludeOthers } = review;
  const outside = files.filter((file) => !file.inScope).map((file) => file.path);
  const say = (/** @type {unknown} */ text) => html`<p class="rv-warning"><${Icon} name="alert" /><span>${text}</span></p>`;
  return html`<div class="rv-warnings">
    ${atWork(task) && html`<p class="note accent" role="status">
      <span>The agent is at work, so this diff may still change. <a href=${link(projectId, "tasks", task.id)}>Follow it</a></span>
    </p>`}
    ${!atWork(task) && task.edited && say("The work has changed since it was judged.")}
    ${!atWork(task) && task.checksChanged && say("The checks have changed since the work was judged.")}
    ${task.staleOn && say(`It builds on ${task.staleOn.join(", ")}, which changed since.`)}
    ${mayIncludeOthers && say("This diff may include others' work: what the task inherited conflicts with what it took in.")}
    ${!atWork(task) && doubtsAbout(task.evidence).map(say)}
    <${Concerns} projectId=${projectId} taskId=${task.id} concerns=${concerns} />
    <${Listed} title="${plural(outside.length, "file")} outside the task's scope" paths=${outside} />
    <${Listed} title="Not in this diff: ${plural(hidden.length, "file")} hidden by a new ignore rule" paths=${hidden} />
    <${Listed} title="Not in this diff: ${plural(unsaved.length, "change")} that git cannot hold"
      paths=${unsaved.map(({ path, reason }) => `${path} (${reason})`)} />
    <${Listed} title="Shown from a conflict to its resolution: ${plural(remerged.length, "file")}" paths=${remerged} />
    <${Listed} title="Not in this diff: ${plural(prepared.length, "file")} that only the checkout or set-up changed" paths=${prepared} harmless />
  </div>`;
}

/** @param {{review: Review}} props */
export function Commits({ review: { task, commits, base, baseline, sinceLast } }) {
  return html`<div class="stack">
    ${commits.length === 0
      ? html`<${Empty} icon="dot" title=${sinceLast ? "No new commits" : "No commits"}><p>A worker need not commit: the review shows its work either way.</p><//>`
      : html`<ul class="card flush list rv-commits">
          ${commits.map(({ sha, subject, body }) => html`<li>
            <span class="grow">${visibleLine(subject)}${body?.split("\n").map((line) => html`<br />${visibleLine(line)}`)}</span>
            <code title=${sha}>${sha.slice(0, 8)}</code>
          </li>`)}
        </ul>`}
    <p class="meta">
      <span>Baseline <code>${baseline.slice(0, 8)}</code></span>
      ${!sinceLast && html`<span>Base <code>${base.slice(0, 8)}</code></span>`}
      ${task.dirty && html`<span>Some work is uncommitted, and is in the diff.</span>`}
    </p>
  </div>`;
}
