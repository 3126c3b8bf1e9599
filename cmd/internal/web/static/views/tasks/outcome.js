// The first thing to know about a task that is not at work: what failed, what is left of it, or where to go on.
import { plain, sentence, visible } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";

/** @import { Task } from "../../lib/types.js" */

/** @param {{remains: NonNullable<Task["remains"]>}} props */
function Remains({ remains: { says, whole, gone, moreGone } }) {
  const names = gone && [...gone.map(visible), ...(moreGone ? [`and ${moreGone} more`] : [])];
  return html`<div class="note remains ${whole ? "" : "warn"}">
    <p>This task was cleaned. ${sentence(says)}.</p>
    ${names && html`<strong>Gone for good</strong><pre class="code" tabindex="0">${names.join("\n")}</pre>`}
  </div>`;
}

/** @param {{task: Task}} props */
export function Problem({ task }) {
  if (task.remains) return html`<${Remains} remains=${task.remains} />`;
  const problem = task.broken ?? task.problem;
  if (!problem || task.standing === "stopped") return null;
  const output = task.problem && task.runs?.at(-1)?.failure?.output;
  return html`<div class="note ${task.standing === "failed" || task.broken ? "bad" : "warn"}">
    <strong>${sentence(problem)}</strong>${output && html`<pre class="code" tabindex="0">${plain(output)}</pre>`}
  </div>`;
}

/** Leads work that has passed to its review, which is where it lands. @param {{projectId: string, task: Task}} props */
export function WayToReview({ projectId, task }) {
  if (task.standing !== "passed" || task.here || task.size.files === 0) return null;
  const mayLand = !task.pullRequest; // only a terminal can push
  return html`<div class="note good">
    <div class="row">
      <p class="grow"><strong>The work has passed.</strong> ${mayLand ? "Read it in its review, and land it from there." : "Read it before you push it."}</p>
      <a class="button primary" href=${link(projectId, "tasks", task.id, "review")}>${mayLand ? "Review and land" : "Review"}</a>
    </div>
  </div>`;
}
