// Every sprint of a project, newest first.
import { useResource } from "../../lib/api.js";
import { duration, plural } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Ago, Loading, PageHeader } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { useItemKeys } from "../tasks/shared.js";
import { NoSprint } from "./page.js";
import { SprintBadge, SprintTabs } from "./shared.js";

/** @param {{projectId: string}} props */
export function SprintsPage({ projectId }) {
  /** @type {import("../../lib/api.js").Resource<import("./types.js").SprintRecord[]>} */
  const { data: sprints, error } = useResource("/api/sprints", projectId);
  useItemKeys();
  return html`<div class="page">
    <${SprintTabs} projectId=${projectId} current="sprints" />
    <${PageHeader} title="All sprints" />
    ${!sprints ? html`<${Loading} error=${error} />` : sprints.length === 0 ? html`<${NoSprint} projectId=${projectId} />` : html`<ul class="card flush list">
      ${sprints.map((sprint) => html`<li key=${sprint.id} class="sp-row">
        <span class="mono muted">${sprint.id}</span>
        <div>
          <a class="item" href=${link(projectId, "sprints", sprint.id)}>${sprint.title || sprint.id}</a>
          <div class="meta">
            <span>${sprint.metrics && `${sprint.metrics.completedTasks} of `}${plural(sprint.taskIds.length, "task")}${sprint.metrics && " passed"}</span>
            ${sprint.metrics && html`<span>${duration(sprint.metrics.durationMs)}</span>`}
            ${sprint.startedAt && html`<${Ago} time=${sprint.startedAt} />`}
          </div>
        </div>
        <div class="row"><${SprintBadge} sprint=${sprint} /></div>
      </li>`)}
    </ul>`}
  </div>`;
}
