// One sprint: the latest, or the one that the address names.
import { unlessOffline, useResource } from "../../lib/api.js";
import { duration, plural } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Ago, Command, DiffSize, Empty, ErrorNote, Loading, PageHeader, Panel, Table } from "../../lib/parts.js";
import { NextSteps, StandingBadge } from "../../lib/standing.js";
import { html, useEffect, useState } from "../../lib/view.js";
import { projectOf, useFromGit, useItemKeys } from "../tasks/shared.js";
import { Alerts, Conflicts, Landing } from "./findings.js";
import { Graph } from "./graph.js";
import { Figures, SprintTabs } from "./shared.js";
import { Steering } from "./steer.js";
import { Timeline } from "./timeline.js";

/** @import { Resource } from "../../lib/api.js" */
/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Conflict, Sprint, SprintRecord, SprintTask } from "./types.js" */

/** The time, which moves on each second while ticking. @param {boolean} ticking */
function useNow(ticking) {
  const [, tick] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

/** @param {{sprint: Sprint}} props */
function Summary({ sprint: { counts, runs, startedAt, durationMs, metrics } }) {
  const { total, ...byStanding } = counts;
  const standings = Object.entries(byStanding).flatMap(([name, count]) => (count ? `${count} ${name === "needsYou" ? "needs you" : name}` : []));
  const tokens = runs.reduce((sum, { usage }) => sum + (usage ? usage.inputTokens + usage.outputTokens : 0), 0);
  const cost = runs.reduce((sum, { usage }) => sum + (usage?.costUsd ?? 0), 0);
  return html`<${Figures} figures=${[
    ["Passed or landed", `${metrics?.completedTasks ?? counts.passed + counts.landed} of ${total}`, standings.join(", ")],
    ["Time", duration(durationMs), html`Started <${Ago} time=${startedAt} />`],
    ["Runs", runs.length, `${runs.filter(({ attempt }) => attempt > 1).length} to fix a failure`],
    ["Tokens", tokens ? tokens.toLocaleString("en", { notation: "compact" }) : "–", cost ? `$${cost.toFixed(2)} reported` : "No cost reported"],
  ]} />`;
}

/** @param {{projectId: string, task: SprintTask, agent?: string}} props */
function TaskRow({ projectId, task, agent }) {
  const scope = [...(task.scope.directories ?? []), ...(task.scope.filesWrite ?? [])];
  return html`<tr data-task=${task.id}>
    <td class="mono muted">${task.id}</td>
    <td>
      <a class="item" href=${link(projectId, "tasks", task.id)}>${task.title}</a>
      <div class="meta">
        <span>${[agent ?? task.agent, task.model].filter(Boolean).join(" · ")}</span>
        ${task.dependencies?.length ? html`<span>after ${task.dependencies.join(", ")}</span>` : null}
        ${scope.length > 0 && html`<span class="mono">${scope.join(", ")}</span>`}
      </div>
    </td>
    <td><${StandingBadge} of=${task} /></td>
    <td>${task.size.files > 0 && html`<a href=${link(projectId, "tasks", task.id, "review")} title="Review"><${DiffSize} size=${task.size} /></a>`}</td>
  </tr>`;
}

/** @param {{projectId: string, projects: ProjectOverview[], sprint: Sprint, latest: boolean}} props */
function Body({ projectId, projects, sprint, latest }) {
  const { id, tasks, runs, startedAt, completedAt } = sprint;
  const live = !completedAt && Boolean(sprint.standing === "working" || sprint.checkpoint || sprint.counts.working);
  const now = useNow(live);
  /** @type {Resource<Conflict[]>} */
  const conflicts = useFromGit("/api/conflicts", projectId, tasks);
  useItemKeys();
  const times = [startedAt, completedAt, ...runs.map((run) => run.endedAt), ...(sprint.checkpoints ?? []).map(({ at }) => at)];
  const end = live ? now : Math.max(...times.map((time) => (time ? Date.parse(time) : 0)));
  const detail = html`<${StandingBadge} of=${sprint} />${sprint.title && html`<span class="mono">${id}</span>`}<span>${plural(tasks.length, "task")}</span>
    <span>${sprint.planningMode === "ai" ? "Planned by an agent" : "Planned as written"}</span>
    ${sprint.target && html`<span>Lands on <span class="mono">${sprint.target}</span></span>`}`;
  const header = { title: sprint.title || id, detail };

  return html`
    ${latest ? html`<${Steering} project=${projectOf(projects, projectId)} sprint=${sprint} header=${header} />` : html`<${PageHeader} ...${header} />`}
    ${startedAt && html`<${Summary} sprint=${sprint} />`}
    ${completedAt && html`<${Landing} sprint=${sprint} />`}
    ${(completedAt || sprint.withheld) && sprint.next.length > 0 && html`<${Panel} title="Next"><div class="fields pairs padded"><${NextSteps} steps=${sprint.next} /></div><//>`}
    <${Graph} projectId=${projectId} tasks=${tasks} />
    ${startedAt && html`<${Timeline} projectId=${projectId} sprint=${sprint} end=${end} />`}
    <${Panel} title="Tasks" count=${tasks.length}>
      ${sprint.planningMode === "ai" && sprint.reasoning && html`<p class="sp-reasoning prose muted">${sprint.reasoning}</p>`}
      <${Table} headings=${["ID", "Task", "State", "Changes"]}>${tasks.map((task) => html`<${TaskRow} key=${task.id} projectId=${projectId} task=${task}
        agent=${runs.findLast(({ taskId }) => taskId === task.id)?.agent} />`)}<//>
    <//>
    ${startedAt && html`<div class="sp-pair">
      <${Alerts} alerts=${sprint.alerts} />
      <${Conflicts} projectId=${projectId} taskIds=${tasks.map((task) => task.id)} conflicts=${conflicts} />
    </div>`}`;
}

/** @param {{projectId: string}} props */
export function NoSprint({ projectId }) {
  return html`<${Empty} icon="flag" title="No sprint yet">
    <p>A sprint runs several tasks at once, in the order of their dependencies, and checks their work together.</p>
    <a class="button primary" href=${link(projectId, "sprint", "directives")}>Write the directives</a>
    <${Command} text="git deckent plan" />
  <//>`;
}

/** @param {{projectId: string, projects: ProjectOverview[], sprintId?: string}} props */
export function SprintPage({ projectId, projects, sprintId }) {
  /** @type {Resource<SprintRecord[]>} */
  const { data: records, error } = useResource("/api/sprints", projectId);
  const record = sprintId ? records?.find(({ id }) => id === sprintId) : records?.[0];
  /** @type {Resource<Sprint>} */
  const detail = useResource(record ? `/api/sprints/${record.id}` : null, projectId);
  const latest = record === records?.[0];

  const content = () => {
    if (!records) return html`<${Loading} error=${error} />`;
    if (!record && !sprintId) return html`<${PageHeader} title="Sprint" /><${NoSprint} projectId=${projectId} />`;
    if (!record) {
      return html`<${Empty} icon="flag" title="There is no ${sprintId} here">
        <p>A plan that never started is replaced by the next one.</p>
        <a class="button" href=${link(projectId, "sprint")}>See the latest sprint</a>
      <//>`;
    }
    if (!detail.data) return html`<${Loading} error=${detail.error} />`;
    return html`<${ErrorNote} error=${unlessOffline(detail.error)} />
      <${Body} key=${record.id} projectId=${projectId} projects=${projects} sprint=${detail.data} latest=${latest} />`;
  };
  return html`<div class="page"><${SprintTabs} projectId=${projectId} current=${latest ? "sprint" : "sprints"} />${content()}</div>`;
}
