// The latest sprint's heading, with all that the user can do to it.
import { ApiError, call, post, useAction } from "../../lib/api.js";
import { Dialog } from "../../lib/dialog.js";
import { plural, sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { ErrorNote, PageHeader } from "../../lib/parts.js";
import { WithheldNotes } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Sprint } from "./types.js" */

/** @type {Record<string, [question: string, effect: string]>} */
const questions = {
  plan: ["Approve the plan?", "No worker starts until you do."],
  fix: ["Approve fixing what failed?", "A task has failed, and its worker would be shown the output and try again."],
  evaluate: ["Approve the results?", "Every task has been judged. Approving completes the sprint, and lands nothing."],
};

/** Starts the plan, and waits until the sprint has begun or says why it cannot.
 * @param {string} projectId @param {{autoApprove: boolean, unattended: boolean}} permissions */
async function start(projectId, permissions) {
  const { jobId } = await post("/api/start", projectId, permissions);
  for (;;) {
    const job = await call(`/api/job/${jobId}`, projectId);
    if (job.sprintId) return;
    if (job.error) throw new ApiError(job.error, "refused");
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

/** @param {{project: ProjectOverview, sprint: Sprint, onClose: () => void}} props */
function StartDialog({ project, sprint, onClose }) {
  const { busy, error, run } = useAction();
  const begin = (/** @type {Record<string, string>} */ { autoApprove, unattended }) =>
    run(() => start(project.id, { autoApprove: Boolean(autoApprove), unattended: Boolean(unattended) }).then(onClose));
  return html`<${Dialog} title="Start ${sprint.id}?" onClose=${onClose} onSubmit=${begin}
    button=${html`<button class="button primary" autofocus aria-disabled=${busy}>${busy ? "Starting…" : "Start"}</button>`}>
    <p class="muted">This runs ${plural(sprint.tasks.length, "task")}, each in a worktree of its own. Nothing lands until you say so.</p>
    ${project.mayAutoApprove && html`<label class="choice"><input type="checkbox" name="unattended" />
      <span>Run unattended<small>Nothing waits for you, and the work stays in a sandbox until it lands.</small></span></label>`}
    ${project.mayAutoApprove && html`<label class="choice"><input type="checkbox" name="autoApprove" />
      <span>Approve every request in advance<small>The agents may run any command without asking.</small></span></label>`}
    <${ErrorNote} error=${error} />
  <//>`;
}

/** @param {{project: ProjectOverview, sprint: Sprint, header: object}} props */
export function Steering({ project, sprint, header }) {
  const { busy, error, run } = useAction();
  const [starting, setStarting] = useState(false);
  const { outdated, checkpoint, startedAt, completedAt } = sprint;
  const can = (/** @type {string} */ action) => sprint.actions.includes(action);
  const directives = link(project.id, "sprint", "directives");

  /** @param {string} verb @param {object} [body] */
  const steer = (verb, body) => () => run(() => post(`/api/sprints/${sprint.id}/${verb}`, project.id, body));

  return html`<${PageHeader} ...${header}>
      ${!startedAt && html`<a class="button" href=${directives}>Edit the directives</a>`}
      ${can("confirm") && html`<button class="button" aria-disabled=${busy} onClick=${steer("confirm")}><${Icon} name="check" />Confirm the plan</button>`}
      ${can("start") && html`<button class="button primary" onClick=${() => setStarting(true)}><${Icon} name="play" />Start the sprint</button>`}
      ${can("pause") && html`<button class="button" aria-disabled=${busy} onClick=${steer("pause")}>Pause</button>`}
      ${can("resume") && html`<button class="button primary" aria-disabled=${busy} onClick=${steer("resume")}><${Icon} name="play" />Resume</button>`}
      ${completedAt && html`<a class="button" href=${directives}><${Icon} name="plus" />Plan the next sprint</a>`}
    <//>
    <${ErrorNote} error=${error} />
    <${WithheldNotes} withheld=${sprint.withheld} />
    ${outdated && html`<div class="note warn" role="status">
      <strong>The directives have changed since this plan was made</strong><p><a href=${directives}>Plan them again</a> before you start.</p>
    </div>`}
    ${sprint.status === "PAUSED" && html`<div class="note warn" role="status">
      <strong>Paused${sprint.problem && `: ${sprint.problem}`}</strong>
      ${sprint.counts.working > 0 && html`<p>Running workers finish, and no more begin.</p>`}
      <p>Resuming repeats no finished work. To give the sprint up and keep its work, type <code>git deckent start --abandon</code>.</p>
    </div>`}
    ${completedAt && can("resume") && html`<div class="note accent" role="status"><strong>More tasks pass now than when the sprint ended</strong><p>Resume it to run what they blocked.</p></div>`}
    ${checkpoint && html`<section class="card asking" aria-label="Checkpoint" key=${checkpoint.phase}>
      <div class="row">
        <span class="mark warn"><${Icon} name="flag" /></span>
        <div class="sp-question">
          <h2>${questions[checkpoint.phase]?.[0] ?? sentence(checkpoint.phase)}</h2>
          <small>${questions[checkpoint.phase]?.[1]} Rejecting pauses the sprint.</small>
        </div>
        ${can("reject") && html`<button class="button danger" aria-disabled=${busy} onClick=${steer("checkpoint", { phase: checkpoint.phase, approve: false })}>Reject</button>`}
        ${can("approve") && html`<button class="button primary" aria-disabled=${busy} onClick=${steer("checkpoint", { phase: checkpoint.phase, approve: true })}>Approve</button>`}
      </div>
      ${sprint.combined?.problem && html`<${ErrorNote} error=${{ message: sprint.combined.problem }} />`}
    </section>`}
    ${starting && html`<${StartDialog} project=${project} sprint=${sprint} onClose=${() => setStarting(false)} />`}`;
}
