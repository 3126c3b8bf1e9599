// The questions before a sprint is started, resumed in place of a plan, or given up.
import { ApiError, call, post, useAction } from "../../lib/api.js";
import { changed } from "../../lib/changes.js";
import { Dialog } from "../../lib/dialog.js";
import { plural, sentence } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { WithChangesChoice } from "../land/with-changes.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { LeftOut, Sprint } from "./types.js" */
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

/** @param {Props & {leftOut: LeftOut}} props */
export function StartDialog({ project, sprint, leftOut: { uncommitted, unlanded, sprintId = "" }, onClose }) {
  const { busy, error, run } = useAction();
  const [includesChanges, setIncludesChanges] = useState(false);
  const begin = (/** @type {Record<string, string>} */ { autoApprove, unattended, withChanges }) => run(() =>
    start(project.id, { sprintId: sprint.id, autoApprove: Boolean(autoApprove), unattended: Boolean(unattended), withChanges: Boolean(withChanges) })
      .then(onClose)
      // A refusal may be the first news of a file that has changed on disk.
      .finally(() => changed.set(project.id)));
  return html`<${Dialog} title="Start ${sprint.id}?" onClose=${onClose} onSubmit=${begin}
    button=${html`<button class="button primary" autofocus aria-disabled=${busy}>${busy ? "Starting…" : "Start"}</button>`}>
    <p class="muted">This runs ${plural(sprint.tasks.length, "task")}, each in a worktree of its own. Nothing lands until you say so.</p>
    ${sprint.resumable && html`<p class="note warn">${sprint.resumable.sprintId} is unfinished, and cannot be resumed once this sprint starts.</p>`}
    ${unlanded > 0 && html`<div class="note warn"><p>
      The work of ${plural(unlanded, "task")} of ${sprintId} has not landed, so this sprint would start without it.${" "}
      <a href=${link(project.id, "sprints", sprintId, "review")}>Review and land it first</a>
    </p></div>`}
    ${uncommitted > 0 && html`<p class="note ${includesChanges ? "" : "warn"}">
      ${plural(uncommitted, "uncommitted change")} in your checkout will be ${includesChanges ? "included" : "left out"}.
    </p>`}
    <${WithChangesChoice} onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setIncludesChanges(target.checked)} />
    ${project.mayAutoApprove && html`<label class="choice"><input type="checkbox" name="unattended" />
      <span>Run unattended<small>Nothing waits for you, and the work stays in a sandbox until it lands.</small></span></label>`}
    ${project.mayAutoApprove && html`<label class="choice"><input type="checkbox" name="autoApprove" />
      <span>Approve every request in advance<small>The agents may run any command without asking.</small></span></label>`}
    <${ErrorNote} error=${error} />
  <//>`;
}

/** Only the latest sprint can be resumed, so the plan has to go. @param {Props & {earlier: NonNullable<Sprint["resumable"]>}} props */
export function ResumeEarlierDialog({ project, sprint, earlier: { sprintId, whyResume }, onClose }) {
  const { busy, error, run } = useAction();
  const resume = () => run(async () => {
    await post(`/api/sprints/${sprintId}/resume`, project.id, { dropPlan: sprint.id });
    location.hash = link(project.id, "sprint");
  });
  if (!whyResume) {
    return html`<${Dialog} title="${sprintId} cannot go on yet" onClose=${onClose}>
      <p class="muted">What is left of it waits for a task that has not passed. Make that task pass, and then come back to this plan.</p>
      <a href=${link(project.id, "sprints", sprintId)}>See what went wrong</a>
    <//>`;
  }
  return html`<${Dialog} title="Resume ${sprintId}?" closeLabel="Keep the plan" onClose=${onClose} onSubmit=${resume}
    button=${html`<button class="button primary" aria-disabled=${busy}>Drop the plan and resume</button>`}>
    <p class="muted">${sentence(whyResume)}.</p>
    <p class="muted">The plan ${sprint.id} is dropped. Its directives stay, so you can plan them again afterwards.</p>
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
