// One task: where it stands, what its agent does, and what can be done next.
import { duration, plain, sentence } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Ago, Command, DiffSize, Empty, Loading, PageHeader, StateBadge } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { finished, ReplyForm, useTaskActions } from "./actions.js";
import { Activity, outcome } from "./activity.js";
import { useRunEvents } from "./events.js";
import { active, failed } from "./needs.js";
import { Output } from "./output.js";
import { RequestForm } from "./request.js";
import { Panel, projectOf, useLook, withLook } from "./shared.js";
import { Verdict } from "./verdict.js";

/** @import { ProjectOverview, Run, Task } from "../../lib/types.js" */
/** @import { Children } from "../../lib/view.js" */

/** @param {{projectId: string, run: Run, picker: Children, children: Children}} props */
function RunView({ projectId, run, picker, children }) {
  const events = useRunEvents(projectId, run.id);
  const over = Boolean(run.endedAt);
  return html`<${Activity} events=${events} over=${over} tools=${picker} />${children}<${Output} events=${events} over=${over} />`;
}

/** @param {{projectId: string, task: Task}} props */
function Details({ projectId, task }) {
  const runs = task.runs ?? [];
  const last = runs.at(-1);
  const total = (/** @type {(run: Run) => number | undefined} */ of) => runs.reduce((sum, run) => sum + (of(run) ?? 0), 0);
  const took = total((run) => (run.endedAt ? Date.parse(run.endedAt) - Date.parse(run.startedAt) : 0));
  const tokens = total(({ usage }) => usage && usage.inputTokens + usage.outputTokens);
  const cost = total((run) => run.usage?.costUsd);
  const code = (/** @type {string} */ text) => text && html`<code>${text}</code>`;
  const taskLinks = (/** @type {(string | undefined)[]} */ ids) => ids[0] && ids.map((id = "") => html`<a href=${link(projectId, "tasks", id)}>${id}</a> `);
  /** @type {[string, unknown][]} */
  const facts = [
    ["Agent", [last?.agent ?? task.agent, last?.version].join(" ").trim()],
    ["Model", last?.model ?? task.model],
    ["Branch", task.here ? "Your checkout" : code(task.branch)],
    ["Baseline", code(task.baseline.slice(0, 12))],
    ["Lands on", !task.here && code(task.target)],
    ["Folder", task.state !== "CLEANED" && code(task.path)],
    ["Scope", code([...task.scope.directories, ...task.scope.filesWrite].join(", "))],
    ["Sprint", task.sprintId && html`<a href=${link(projectId, "sprints", task.sprintId)}>${task.sprintId}</a>`],
    ["Blocked by", taskLinks(task.blockedBy ?? [])],
    ["Retry of", taskLinks([task.retryOf])],
    ["Took", took && duration(took)],
    ["Tokens", tokens && tokens.toLocaleString("en") + (cost ? `, $${cost.toFixed(2)}` : "")],
  ];
  return html`<${Panel} title="Details">
    <dl class="facts padded">${facts.filter(([, value]) => value).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
  <//>`;
}

/** @param {{task: Task}} props */
function Problem({ task }) {
  if (task.state === "CLEANED") return html`<p class="note">This task was cleaned. Restore brings it back as it was.</p>`;
  const problem = task.broken ?? task.problem;
  if (!problem || task.state === "CANCELLED") return null;
  const output = task.problem && task.runs?.at(-1)?.failure?.output;
  return html`<div class="note ${failed(task) || task.broken ? "bad" : "warn"}">
    <strong>${sentence(problem)}</strong>${output && html`<pre class="code" tabindex="0">${plain(output)}</pre>`}
  </div>`;
}

/** @param {{projectId: string, task: Task, reload: () => void}} props */
function TaskView({ projectId, task, reload }) {
  const { buttons, refusal } = useTaskActions(projectId, task, reload);
  const [chosen, choose] = useState("");
  const { runs = [], requests = [] } = task;
  const run = runs.find(({ id }) => id === chosen) ?? runs.at(-1);
  const picker = runs.length > 1 && html`<select class="input compact" aria-label="Run" value=${chosen}
    onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value)}>
    ${runs.map(({ id }, i) => html`<option value=${i === runs.length - 1 ? "" : id}>Run ${i + 1} of ${runs.length}</option>`)}
  </select>`;
  const settled = requests.filter(({ status }) => status !== "pending");
  const canLand = finished(task) && task.size.files > 0 && !task.here && !task.landed;
  const detail = html`<${StateBadge} state=${task.state} />${task.landed && html`<span class="badge good">Landed</span>`}
    <span class="mono">${task.id}</span><${Ago} time=${task.updatedAt} /><${DiffSize} size=${task.size} />`;

  return html`<div class="page">
    <${PageHeader} title=${task.title} detail=${detail}>
      ${task.size.files > 0 && html`<a class="button ${task.state === "REVIEW" ? "primary" : ""}" href=${link(projectId, "tasks", task.id, "review")}>Review changes</a>`}
      ${task.rivalry && html`<a class="button" href=${link(projectId, "tasks", task.id, "compare")}>Compare</a>`}
      ${buttons}
    <//>
    <div class="task-columns">
      <div class="stack roomy">
        ${refusal}
        <${Problem} task=${task} />
        <div class="stack">${requests.filter(({ status }) => status === "pending").map((request) => html`<div class="card asking" key=${request.id}>
          <h2>${request.kind === "approval" ? "The agent asks for approval" : "The agent has a question"}</h2>
          <${RequestForm} projectId=${projectId} request=${request} />
        </div>`)}</div>
        ${!active(task) && html`<${Verdict} projectId=${projectId} task=${task} />`}
        ${run
          ? html`<${RunView} key=${run.id} projectId=${projectId} run=${run} picker=${picker}>
              ${finished(task) && task.path && html`<${ReplyForm} projectId=${projectId} task=${task} />`}
            <//>`
          : html`<${Empty} icon="terminal" title="No agent has run yet"><p>Once one starts, each of its steps shows here as it happens.</p><//>`}
      </div>
      <div class="stack roomy">
        ${(task.description || task.command) && html`<${Panel} title=${task.description ? "Prompt" : "Command"}>
          <p class="prose padded brief" tabindex="0">${task.description || task.command?.join(" ")}</p>
        <//>`}
        <${Details} projectId=${projectId} task=${task} />
        ${canLand && html`<${Panel} title="Land it">
          <div class="stack padded"><small>Nothing merges until you type this.</small><${Command} text="git deckent land ${task.id}" /></div>
        <//>`}
        ${settled.length > 0 && html`<${Panel} title="Past requests" count=${settled.length}>
          <ul class="list brief" tabindex="0">${settled.map((request) => html`<li key=${request.id}>
            <code class="clamp">${request.summary}</code>
            <small>${request.status === "failed" ? "Failed: no reply was delivered" : sentence(outcome(request))}${request.status === "delivered" && request.by && ` by ${request.by}`}</small>
          </li>`)}</ul>
        <//>`}
      </div>
    </div>
  </div>`;
}

/** @param {{projectId: string, taskId: string, projects: ProjectOverview[]}} props */
export function TaskPage({ projectId, taskId, projects }) {
  // A cleaned task has no live record.
  const record = projectOf(projects, projectId).tasks.find(({ id }) => id === taskId);
  /** @type {import("../../lib/api.js").Resource<Task>} */
  const { data, error, reload } = useLook(`/api/tasks/${encodeURIComponent(taskId)}`, projectId, record ? [record] : []);
  const task = record ? withLook(record, data) : data;
  if (task) return html`<${TaskView} projectId=${projectId} task=${task} reload=${reload} />`;
  if (error?.status !== 404) return html`<${Loading} error=${error} />`;
  return html`<div class="page narrow">
    <${Empty} icon="board" title="There is no task ${taskId}"><a class="button" href=${link(projectId)}>See the tasks</a><//>
  </div>`;
}
