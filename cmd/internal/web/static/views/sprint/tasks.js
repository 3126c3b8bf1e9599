// The table of a sprint's tasks.
import { ForgeLinks } from "../../lib/forge.js";
import { link } from "../../lib/links.js";
import { DiffSize, Panel, Table } from "../../lib/parts.js";
import { StandingBadge } from "../../lib/standing.js";
import { html } from "../../lib/view.js";
import { describeUsage } from "./summary.js";

/** @import { Sprint, SprintTask } from "./types.js" */

/** @param {{projectId: string, task: SprintTask, agent?: string}} props */
function TaskRow({ projectId, task, agent }) {
  const scope = [...(task.scope.directories ?? []), ...(task.scope.filesWrite ?? [])];
  const worker = [agent ?? task.agent, task.agentModel, task.executor && `in ${task.executor}`].filter(Boolean).join(" · ");
  return html`<tr data-task=${task.id}>
    <td class="mono muted">${task.id}</td>
    <td>
      <a class="item" href=${link(projectId, "tasks", task.id)}>${task.title}</a>
      <div class="meta">
        ${worker && html`<span>${worker}</span>`}
        ${task.dependencies?.length ? html`<span>after ${task.dependencies.join(", ")}</span>` : null}
        ${scope.length > 0 && html`<span class="mono">${scope.join(", ")}</span>`}
        <${ForgeLinks} task=${task} />
      </div>
    </td>
    <td><${StandingBadge} of=${task} /></td>
    <td>${task.size.files > 0 && html`<a href=${link(projectId, "tasks", task.id, "review")} title="Review"><${DiffSize} size=${task.size} /></a>`}</td>
  </tr>`;
}

/** @param {{projectId: string, sprint: Sprint}} props */
export function Tasks({ projectId, sprint: { tasks, runs, planningMode, reasoning, startedAt, tally } }) {
  const planned = !startedAt && describeUsage(tally.usage);
  return html`<${Panel} title="Tasks" count=${tasks.length} tools=${planned && html`<small>Planning took ${planned}</small>`}>
    ${planningMode === "ai" && reasoning && html`<p class="sp-reasoning prose muted">${reasoning}</p>`}
    <${Table} headings=${["ID", "Task", "State", "Changes"]}>
      ${tasks.map((task) => html`<${TaskRow} key=${task.id} projectId=${projectId} task=${task} agent=${runs.findLast(({ taskId }) => taskId === task.id)?.agent} />`)}
    <//>
  <//>`;
}
