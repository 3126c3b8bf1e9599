// The tasks that have gone wrong in a sprint, each with its reason.
import { plain, sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @import { Check, Task } from "../../lib/types.js" */
/** @import { Children } from "../../lib/view.js" */
/** @import { Setback, Sprint } from "./types.js" */

/** @param {{checks?: Check[] | null}} props */
export function FailedOutput({ checks }) {
  return (checks ?? []).filter(({ passed, output }) => !passed && output).map(({ name, output }) => html`
    <pre key=${name} class="code sp-output" tabindex="0" aria-label="The output of ${name}">${plain(output ?? "")}</pre>`);
}

/** @param {{projectId: string, task: Task, children?: Children}} props */
function Failure({ projectId, task, children }) {
  return html`<div class="stack tight" data-failure=${task.id}>
    <p><a href=${link(projectId, "tasks", task.id)}><span class="mono">${task.id}</span> ${visible(task.title)}</a></p>
    <p class="prose">${visible(sentence(task.why || task.standing))}</p>
    <${FailedOutput} checks=${task.evidence?.checks} />
    ${children}
  </div>`;
}

/**
 * What approving a fix checkpoint would have fixed. Other checkpoints name no task.
 * @param {{projectId: string, checkpoint?: {phase: string, taskIds?: string[]}, tasks: Task[]}} props
 */
export function AwaitingFix({ projectId, checkpoint, tasks }) {
  return tasks.filter(({ id }) => checkpoint?.taskIds?.includes(id)).map((task) => html`<${Failure} key=${task.id} projectId=${projectId} task=${task} />`);
}

/** @param {{projectId: string, task: Task, setback: Setback}} props */
function SetbackItem({ projectId, task, setback: { blocks, remedy } }) {
  return html`<li class="sp-finding">
    <span class="mark bad"><${Icon} name="cross" /></span>
    <${Failure} projectId=${projectId} task=${task}>
      ${blocks && html`<p class="muted">Because of it, ${blocks.join(", ")} did not run.</p>`}
      <p><strong>Next:</strong> <${Hint} text=${visible(sentence(remedy))} /></p>
    <//>
  </li>`;
}

/** @param {{projectId: string, sprint: Sprint}} props */
export function Setbacks({ projectId, sprint: { setbacks, tasks } }) {
  if (!setbacks) return null;
  return html`<${Panel} title="What went wrong" count=${setbacks.length}><ul class="list">
    ${setbacks.map((setback) => html`
      <${SetbackItem} key=${setback.taskId} projectId=${projectId} setback=${setback} task=${tasks.find(({ id }) => id === setback.taskId)} />`)}
  </ul><//>`;
}
