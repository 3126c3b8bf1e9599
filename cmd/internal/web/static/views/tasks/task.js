// One task: where it stands, what its agent does, and what can be done next.
import { duration, plain, sentence } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Ago, DiffSize, Empty, Loading, PageHeader, Panel } from "../../lib/parts.js";
import { atWork, NextSteps, StandingBadge, WithheldNotes } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { Concerns } from "../review/concerns.js";
import { ReplyForm, useTaskActions } from "./actions.js";
import { Activity, outcomeOf } from "./activity.js";
import { useRunEvents } from "./events.js";
import { Output } from "./output.js";
import { RequestForm } from "./request.js";
import { preferGit, projectOf, useFromGit } from "./shared.js";
import { Verdict } from "./verdict.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Run, Task } from "../../lib/types.js" */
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
  const total = (/** @type {number[]} */ amounts) => amounts.reduce((sum, amount) => sum + amount, 0);
  const took = total(runs.map((run) => (run.endedAt ? Date.parse(run.endedAt) - Date.parse(run.startedAt) : 0)));
  // A reviewer's tokens count too, as they do when rivals are compared.
  const usages = [...runs, ...(task.opinions ?? [])].flatMap(({ usage }) => usage ?? []);
  const tokens = total(usages.map((usage) => usage.inputTokens + usage.outputTokens));
  const cost = total(usages.map((usage) => usage.costUsd ?? 0));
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
  if (!problem || task.standing === "stopped") return null;
  const output = task.problem && task.runs?.at(-1)?.failure?.output;
  return html`<div class="note ${task.standing === "failed" || task.broken ? "bad" : "warn"}">
    <strong>${sentence(problem)}</strong>${output && html`<pre class="code" tabindex="0">${plain(output)}</pre>`}
  </div>`;
}

const headerActions = ["run", "stop", "restore", "ready", "done", "retry", "clean", "discard"];

/** @param {{projectId: string, task: Task, reload: () => void}} props */
function TaskView({ projectId, task, reload }) {
  const { buttons, outcome } = useTaskActions(projectId, task, headerActions, reload);
  const [chosen, choose] = useState("");
  const { runs = [], requests = [], withheld = [] } = task;
  const run = runs.find(({ id }) => id === chosen) ?? runs.at(-1);
  const picker = runs.length > 1 && html`<select class="input compact" aria-label="Run" value=${chosen}
    onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value)}>
    ${runs.map(({ id }, i) => html`<option value=${i === runs.length - 1 ? "" : id}>Run ${i + 1} of ${runs.length}</option>`)}
  </select>`;
  const past = requests.filter(({ status }) => status !== "pending");
  // A request's form, and the place of the reply, each say why they are withheld.
  const withheldAbove = withheld.filter(({ code }) => code !== "forbidden" && task.needs !== "request");
  const detail = html`<${StandingBadge} of=${task} /><span class="mono">${task.id}</span><${Ago} time=${task.updatedAt} /><${DiffSize} size=${task.size} />`;

  return html`<div class="page">
    <${PageHeader} title=${task.title} detail=${detail}>
      ${task.size.files > 0 && html`<a class="button ${task.needs === "review" ? "primary" : ""}" href=${link(projectId, "tasks", task.id, "review")}>Review changes</a>`}
      ${task.rivalry && html`<a class="button" href=${link(projectId, "tasks", task.id, "compare")}>Compare</a>`}
      ${buttons}
    <//>
    <div class="task-columns">
      <div class="stack roomy">
        ${outcome}
        <${WithheldNotes} withheld=${withheldAbove} />
        <${Problem} task=${task} />
        <div class="stack">${requests.filter(({ status }) => status === "pending").map((request) => html`<div class="card asking" key=${request.id}>
          <h2>${request.kind === "approval" ? "The agent asks for approval" : "The agent has a question"}</h2>
          <${RequestForm} projectId=${projectId} task=${task} request=${request} />
        </div>`)}</div>
        ${!atWork(task) && html`<${Verdict} projectId=${projectId} task=${task}>
          <${Concerns} projectId=${projectId} taskId=${task.id} concerns=${task.evidence?.concerns} />
        <//>`}
        ${run
          ? html`<${RunView} key=${run.id} projectId=${projectId} run=${run} picker=${picker}>
              ${task.actions.includes("reply") && html`<${ReplyForm} projectId=${projectId} task=${task} />`}
              <${WithheldNotes} withheld=${withheld.filter(({ code }) => code === "forbidden")} />
            <//>`
          : html`<${Empty} icon="terminal" title="No agent has run yet"><p>Once one starts, each of its steps shows here as it happens.</p><//>`}
      </div>
      <div class="stack roomy">
        ${(task.advice || task.next.length > 0) && html`<${Panel} title="Next">
          <div class="stack padded">${task.advice && html`<p class="prose">${sentence(task.advice)}</p>`}<${NextSteps} steps=${task.next} /></div>
        <//>`}
        ${(task.description || task.command) && html`<${Panel} title=${task.description ? "Prompt" : "Command"}>
          <p class="prose padded brief" tabindex="0">${task.description || task.command?.join(" ")}</p>
        <//>`}
        <${Details} projectId=${projectId} task=${task} />
        ${past.length > 0 && html`<${Panel} title="Past requests" count=${past.length}>
          <ul class="list brief" tabindex="0">${past.map((request) => html`<li key=${request.id}>
            <code class="clamp">${request.summary}</code>
            <small>${request.status === "failed" ? "Failed: no reply was delivered" : sentence(outcomeOf(request))}${request.status === "delivered" && request.by && ` by ${request.by}`}</small>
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
  const { data, error, reload } = useFromGit(`/api/tasks/${encodeURIComponent(taskId)}`, projectId, record ? [record] : []);
  const task = record ? preferGit(record, data) : data;
  if (task) return html`<${TaskView} projectId=${projectId} task=${task} reload=${reload} />`;
  if (error?.code !== "not_found") return html`<${Loading} error=${error} />`;
  return html`<div class="page narrow">
    <${Empty} icon="board" title="There is no task ${taskId}"><a class="button" href=${link(projectId)}>See the tasks</a><//>
  </div>`;
}
