// One sprint: the latest, or the one that the address names.
import { unlessOffline, useResource } from "../../lib/api.js";
import { link } from "../../lib/links.js";
import { Command, Empty, ErrorNote, Loading, PageHeader, Panel } from "../../lib/parts.js";
import { NextSteps } from "../../lib/standing.js";
import { html, useEffect, useState } from "../../lib/view.js";
import { projectOf, useFromGit, useItemKeys } from "../tasks/shared.js";
import { CheckpointCard } from "./checkpoint.js";
import { Setbacks } from "./failures.js";
import { Alerts, Conflicts, Landing } from "./findings.js";
import { Graph } from "./graph.js";
import { Halt, Warnings } from "./notes.js";
import { SprintTabs } from "./shared.js";
import { Steering } from "./steer.js";
import { Summary } from "./summary.js";
import { Tasks } from "./tasks.js";
import { Timeline } from "./timeline.js";

/** @import { Resource } from "../../lib/api.js" */
/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Conflict, Sprint, SprintRecord } from "./types.js" */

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

/** @param {{projectId: string, projects: ProjectOverview[], sprint: Sprint, latest: boolean}} props */
function Body({ projectId, projects, sprint, latest }) {
  const { tasks, runs, checkpoint, startedAt, completedAt } = sprint;
  const live = !completedAt && Boolean(sprint.standing === "working" || checkpoint || sprint.counts.working);
  const now = useNow(live);
  /** @type {Resource<Conflict[]>} */
  const conflicts = useFromGit("/api/conflicts", projectId, tasks);
  useItemKeys();
  const times = [startedAt, completedAt, ...runs.map((run) => run.endedAt), ...(sprint.checkpoints ?? []).map(({ at }) => at)];
  const end = live ? now : Math.max(...times.map((time) => (time ? Date.parse(time) : 0)));

  return html`
    <${Steering} project=${projectOf(projects, projectId)} sprint=${sprint} latest=${latest} />
    ${checkpoint && html`<${CheckpointCard} key=${checkpoint.at} projectId=${projectId} sprint=${sprint} checkpoint=${checkpoint} />`}
    <${Halt} sprint=${sprint} />
    <${Warnings} projectId=${projectId} sprint=${sprint} />
    ${startedAt && html`<${Summary} sprint=${sprint} />`}
    <${Setbacks} projectId=${projectId} sprint=${sprint} />
    ${completedAt && html`<${Landing} projectId=${projectId} sprint=${sprint} />`}
    ${(completedAt || sprint.withheld) && sprint.next.length > 0 && html`<${Panel} title="Next"><div class="fields pairs padded"><${NextSteps} steps=${sprint.next} /></div><//>`}
    <${Graph} projectId=${projectId} tasks=${tasks} />
    ${startedAt && html`<${Timeline} projectId=${projectId} sprint=${sprint} end=${end} />`}
    <${Tasks} projectId=${projectId} sprint=${sprint} />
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
