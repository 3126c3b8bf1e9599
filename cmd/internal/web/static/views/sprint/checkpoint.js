// The question at which a sprint waits.
import { post, useAction } from "../../lib/api.js";
import { sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { ErrorNote } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { AwaitingFix } from "./failures.js";

/** @import { Checkpoint, Sprint } from "./types.js" */

/** @type {Record<string, [question: string, effect: string]>} */
const questions = {
  plan: ["Approve the plan?", "No worker starts until you do."],
  fix: ["Approve fixing what failed?", "Each worker would be shown its failure and try again. Later failures are then fixed without asking."],
  evaluate: ["Approve the results?", "Every task has been judged. Approving completes the sprint, and lands nothing."],
};

/** @param {{projectId: string, sprint: Sprint, checkpoint: Checkpoint}} props */
export function CheckpointCard({ projectId, sprint, checkpoint }) {
  const { busy, error, run } = useAction();
  const { phase, at } = checkpoint;
  const [question, effect] = questions[phase] ?? [sentence(phase), ""];
  // A sprint can ask twice at one phase. The time tells the server which question was shown.
  const decide = (/** @type {boolean} */ approve) => () => run(() => post(`/api/sprints/${sprint.id}/checkpoint`, projectId, { phase, at, approve }));

  return html`<section class="card asking stack" aria-label="Checkpoint">
    <div class="row">
      <span class="mark warn"><${Icon} name="flag" /></span>
      <div class="sp-question"><h2>${question}</h2><small>${effect} Rejecting pauses the sprint.</small></div>
      ${sprint.actions.includes("reject") && html`<button class="button danger" aria-disabled=${busy} onClick=${decide(false)}>Reject</button>`}
      ${sprint.actions.includes("approve") && html`<button class="button primary" aria-disabled=${busy} onClick=${decide(true)}>Approve</button>`}
    </div>
    <${ErrorNote} error=${error} />
    <${AwaitingFix} projectId=${projectId} checkpoint=${checkpoint} tasks=${sprint.tasks} />
    ${sprint.combined?.problem && html`<${ErrorNote} error=${{ message: sprint.combined.problem }} />`}
  </section>`;
}
