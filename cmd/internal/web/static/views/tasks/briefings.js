// The way from the inbox to the briefings, where finished work is read and landed together.
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */
/** @typedef {{project: ProjectOverview, title: string, href: string, tasks: Task[]}} Briefing */

/** Passed work that has been read needs nothing more, but it has yet to land. @param {Task} task */
const isWorthBriefing = ({ needs, standing }) => needs === "review" || needs === "failure" || standing === "passed";

/** One for each sprint with such work, the newest first, and one for all tasks unless a sprint's covers them. @param {ProjectOverview} project */
function briefingsOf(project) {
  const tasks = project.tasks.filter(isWorthBriefing);
  const sprintIds = [...new Set(tasks.flatMap(({ sprintId }) => sprintId || []))].reverse();
  /** @type {Briefing[]} */
  const briefings = sprintIds.map((id) => ({
    project, title: id, href: link(project.id, "sprints", id, "review"), tasks: tasks.filter(({ sprintId }) => sprintId === id),
  }));
  const isCovered = tasks.length === (briefings.at(0)?.tasks.length ?? 0);
  return isCovered ? briefings : [...briefings, { project, title: "All open tasks", href: link(project.id, "review"), tasks }];
}

/** Reads as "2 passed, 1 failed". @param {Task[]} tasks */
function tally(tasks) {
  const standings = [...new Set(tasks.map(({ standing }) => standing))];
  return standings.map((standing) => `${tasks.filter((task) => task.standing === standing).length} ${standing}`).join(", ");
}

/** @param {{projects: ProjectOverview[]}} props */
export function Briefings({ projects }) {
  const briefings = projects.flatMap(briefingsOf);
  return briefings.length > 0 && html`<${Panel} title="Briefings">
    <ul class="list">${briefings.map(({ project, title, href, tasks }) => html`<li key=${href} class="need">
      <span class="mark accent"><${Icon} name="book" /></span>
      <div class="row">
        <div class="need-title">
          <a class="item" href=${href}>${title}</a>
          <div class="meta"><span>${project.name}</span><span>${tally(tasks)}</span></div>
        </div>
        <a class="button small" href=${href}>${tasks.some(({ standing }) => standing === "passed") ? "Read and land" : "Read"}</a>
      </div>
    </li>`)}</ul>
  <//>`;
}
