// One task: where it stands, what its agent does, and what can be done next.
import { changed } from "../../lib/changes.js";
import { PullPanel } from "../../lib/forge.js";
import { plural, sentence } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { link } from "../../lib/links.js";
import { Ago, DiffSize, Empty, Loading, PageHeader, Panel } from "../../lib/parts.js";
import { atWork, NextSteps, StandingBadge, WithheldNotes } from "../../lib/standing.js";
import { html, useEffect, useState } from "../../lib/view.js";
import { Concerns } from "../review/concerns.js";
import { useTaskActions } from "./actions.js";
import { Activity } from "./activity.js";
import { PastRequests } from "./decisions.js";
import { Details } from "./details.js";
import { useRunEvents } from "./events.js";
import { Problem, WayToReview } from "./outcome.js";
import { Output } from "./output.js";
import { ReplyForm } from "./reply.js";
import { RequestForm } from "./request.js";
import { preferGit, projectOf, useFromGit } from "./shared.js";
import { Summary } from "./summary.js";
import { Verdict } from "./verdict.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Run, Task } from "../../lib/types.js" */
/** @import { Children } from "../../lib/view.js" */

/** @param {{projectId: string, task: Task, run: Run, picker: Children, children: Children}} props */
function RunView({ projectId, task, run, picker, children }) {
  const events = useRunEvents(projectId, run.id);
  const over = Boolean(run.endedAt);
  const sent = (task.comments ?? []).filter(({ runId }) => runId === run.id).length;
  const toComments = `${link(projectId, "tasks", task.id, "review")}?tab=comments`;
  return html`
    <${Activity} events=${events} over=${over} tools=${picker}>
      ${sent > 0 && html`<li class="muted">This run was sent <a href=${toComments}>${plural(sent, "comment")}</a>.</li>`}
    <//>
    ${children}
    ${events && html`<${Output} events=${events} over=${over} />`}`;
}

const headerActions = ["run", "stop", "restore", "ready", "done", "retry", "clean", "discard"];

/** @param {{projectId: string, task: Task, reload: () => void}} props */
function TaskView({ projectId, task, reload }) {
  const { buttons, startChoice, outcome } = useTaskActions(projectId, task, headerActions, reload);
  const [chosen, choose] = useState("");
  const { runs = [], requests = [], withheld = [] } = task;
  const run = runs.find(({ id }) => id === chosen) ?? runs.at(-1);
  const picker = runs.length > 1 && html`<select class="input compact" aria-label="Run" value=${chosen}
    onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value)}>
    ${runs.map(({ id }, i) => html`<option value=${i === runs.length - 1 ? "" : id}>Run ${i + 1} of ${runs.length}</option>`)}
  </select>`;
  // A request's form, and the place of the reply, each say why they are withheld.
  const withheldAbove = withheld.filter(({ code }) => code !== "forbidden" && task.needs !== "request");
  // The terminal's way to a request is of use only if the page cannot decide it.
  const next = task.needs === "request" && withheld.length === 0 ? [] : task.next;
  const detail = html`<${StandingBadge} of=${task} /><span class="mono">${task.id}</span><${Ago} time=${task.updatedAt} /><${DiffSize} size=${task.size} />`;

  return html`<div class="page">
    <${PageHeader} title=${task.title} detail=${detail}>
      ${task.size.files > 0 && html`<a class="button" href=${link(projectId, "tasks", task.id, "review")}>Review changes</a>`}
      ${task.rivalry && html`<a class="button" href=${link(projectId, "tasks", task.id, "compare")}>Compare</a>`}
      ${buttons}
    <//>
    <div class="task-columns">
      <div class="stack roomy">
        ${outcome}
        ${startChoice}
        <${WithheldNotes} withheld=${withheldAbove} />
        <${Problem} task=${task} />
        <${WayToReview} projectId=${projectId} task=${task} />
        <${PullPanel} task=${task} />
        <div class="stack">${requests.filter(({ status }) => status === "pending").map((request) => html`<div class="card asking" key=${request.id}>
          <h2>${request.kind === "approval" ? "The agent asks for approval" : "The agent has a question"}</h2>
          <${RequestForm} projectId=${projectId} task=${task} request=${request} />
        </div>`)}</div>
        ${!atWork(task) && html`<${Summary} task=${task} />`}
        ${!atWork(task) && html`<${Verdict} projectId=${projectId} task=${task}>
          <${Concerns} projectId=${projectId} taskId=${task.id} concerns=${task.evidence?.concerns} />
        <//>`}
        ${run
          ? html`<${RunView} key=${run.id} projectId=${projectId} task=${task} run=${run} picker=${picker}>
              ${task.actions.includes("reply") && html`<${ReplyForm} projectId=${projectId} task=${task} />`}
              <${WithheldNotes} withheld=${withheld.filter(({ code }) => code === "forbidden")} />
            <//>`
          : html`<${Empty} icon="terminal" title="No agent has run yet"><p>Once one starts, each of its steps shows here as it happens.</p><//>`}
      </div>
      <div class="stack roomy">
        ${(task.advice || next.length > 0) && html`<${Panel} title="Next">
          <div class="stack padded">${task.advice && html`<p class="prose"><${Hint} text=${sentence(task.advice)} /></p>`}<${NextSteps} steps=${next} /></div>
        <//>`}
        ${(task.description || task.command) && html`<${Panel} title=${task.description ? "Prompt" : "Command"}>
          <p class="prose padded brief" tabindex="0">${task.description || task.command?.join(" ")}</p>
        <//>`}
        <${Details} projectId=${projectId} task=${task} />
        <${PastRequests} requests=${requests} />
      </div>
    </div>
  </div>`;
}

/** @param {{projectId: string, taskId: string, projects: ProjectOverview[]}} props */
export function TaskPage({ projectId, taskId, projects }) {
  // A cleaned task has no live record.
  const record = projectOf(projects, projectId).tasks.find(({ id }) => id === taskId);
  /** @type {import("../../lib/api.js").Resource<Task>} */
  const { data, error, reload } = useFromGit(`/api/tasks/${encodeURIComponent(taskId)}`, projectId, record ? [record] : []);
  // Without one, only the project's changes can tell of a purge.
  useEffect(() => changed.subscribe((id) => !record && (!id || id === projectId) && reload()), [!record, projectId]);
  const task = record ? preferGit(record, data) : data;
  if (task) return html`<${TaskView} projectId=${projectId} task=${task} reload=${reload} />`;
  if (error?.code !== "not_found") return html`<${Loading} error=${error} />`;
  return html`<div class="page narrow">
    <${Empty} icon="board" title="There is no task ${taskId}"><a class="button" href=${link(projectId)}>See the tasks</a><//>
  </div>`;
}
