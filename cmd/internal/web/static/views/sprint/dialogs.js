// The questions before a sprint is started, and before it is given up.
import { ApiError, call, post, useAction } from "../../lib/api.js";
import { changed } from "../../lib/changes.js";
import { Dialog } from "../../lib/dialog.js";
import { plural } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { WithChangesChoice } from "../land/with-changes.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Sprint } from "./types.js" */
/** @typedef {{project: ProjectOverview, sprint: Sprint, onClose: () => void}} Props */

/**
 * Starts the plan, and waits until the sprint has begun or says why it cannot.
 * @param {string} projectId @param {{sprintId: string, autoApprove: boolean, unattended: boolean, withChanges: boolean}} request
 */
async function start(projectId, request) {
  const { jobId } = await post("/api/start", projectId, request);
  for (;;) {
    const job = await call(`/api/job/${jobId}`, projectId);
    if (job.sprintId) return;
    if (job.error) throw new ApiError(job.error, "refused");
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

/** @param {Props} props */
export function StartDialog({ project, sprint, onClose }) {
  const { busy, error, run } = useAction();
  const begin = (/** @type {Record<string, string>} */ { autoApprove, unattended, withChanges }) => run(() =>
    start(project.id, { sprintId: sprint.id, autoApprove: Boolean(autoApprove), unattended: Boolean(unattended), withChanges: Boolean(withChanges) })
      .then(onClose)
      // A refusal may be the first news of a file that has changed on disk.
      .finally(() => changed.set(project.id)));
  return html`<${Dialog} title="Start ${sprint.id}?" onClose=${onClose} onSubmit=${begin}
    button=${html`<button class="button primary" autofocus aria-disabled=${busy}>${busy ? "Starting…" : "Start"}</button>`}>
    <p class="muted">This runs ${plural(sprint.tasks.length, "task")}, each in a worktree of its own. Nothing lands until you say so.</p>
    <${WithChangesChoice} />
    ${project.mayAutoApprove && html`<label class="choice"><input type="checkbox" name="unattended" />
      <span>Run unattended<small>Nothing waits for you, and the work stays in a sandbox until it lands.</small></span></label>`}
    ${project.mayAutoApprove && html`<label class="choice"><input type="checkbox" name="autoApprove" />
      <span>Approve every request in advance<small>The agents may run any command without asking.</small></span></label>`}
    <${ErrorNote} error=${error} />
  <//>`;
}

/** @param {Props} props */
export function AbandonDialog({ project, sprint, onClose }) {
  const { busy, error, run } = useAction();
  const abandon = () => run(() => post(`/api/sprints/${sprint.id}/abandon`, project.id).then(onClose));
  return html`<${Dialog} title="Abandon ${sprint.id}?" closeLabel="Keep the sprint" onClose=${onClose} onSubmit=${abandon}
    button=${html`<button class="button danger" aria-disabled=${busy}>${busy ? "Stopping its workers…" : "Abandon"}</button>`}>
    <p class="muted">Its workers are stopped, its waiting tasks are cancelled, and it cannot be resumed.</p>
    <p class="muted">All work so far is kept, and you can still review and land what has passed.</p>
    <${ErrorNote} error=${error} />
  <//>`;
}
