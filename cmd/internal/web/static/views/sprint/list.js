// Every sprint of a project, newest first.
import { useResource } from "../../lib/api.js";
import { duration, plural } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Ago, Loading, PageHeader, Table } from "../../lib/parts.js";
import { StandingBadge } from "../../lib/standing.js";
import { html } from "../../lib/view.js";
import { useItemKeys } from "../tasks/shared.js";
import { NoSprint } from "./page.js";
import { SprintTabs } from "./shared.js";

/** @param {{projectId: string}} props */
export function SprintsPage({ projectId }) {
  /** @type {import("../../lib/api.js").Resource<import("./types.js").SprintRecord[]>} */
  const { data: sprints, error } = useResource("/api/sprints", projectId);
  useItemKeys();
  return html`<div class="page">
    <${SprintTabs} projectId=${projectId} current="sprints" />
    <${PageHeader} title="All sprints" />
    ${!sprints && html`<${Loading} error=${error} />`}
    ${sprints?.length === 0 && html`<${NoSprint} projectId=${projectId} />`}
    ${sprints?.[0] && html`<div class="card flush"><${Table} headings=${["ID", "Sprint", "State", "Started"]}>
      ${sprints.map((sprint) => html`<tr key=${sprint.id}>
        <td class="mono muted">${sprint.id}</td>
        <td>
          <a class="item" href=${link(projectId, "sprints", sprint.id)}>${sprint.title || sprint.id}</a>
          <small>${plural(sprint.taskIds.length, "task")}${sprint.metrics && ` in ${duration(sprint.metrics.durationMs)}`}</small>
        </td>
        <td><${StandingBadge} of=${sprint} /></td>
        <td class="muted">${sprint.startedAt && html`<${Ago} time=${sprint.startedAt} />`}</td>
      </tr>`)}
    <//></div>`}
  </div>`;
}
