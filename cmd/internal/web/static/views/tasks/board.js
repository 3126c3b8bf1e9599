// A project's tasks, in columns. The records show at once, and what git says follows.
import { unlessOffline } from "../../lib/api.js";
import { useFilter } from "../../lib/filter.js";
import { ForgeLinks } from "../../lib/forge.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Ago, Command, DiffSize, Empty, ErrorNote, PageHeader } from "../../lib/parts.js";
import { StandingBadge } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { preferGit, projectOf, useFromGit, useItemKeys } from "./shared.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */

/** Each column's title, and what it says while it is empty. */
const columns = {
  "To do": "Tasks that have yet to start",
  "In progress": "No agent is at work",
  "Needs you": "Requests, failures and finished work come here",
  Closed: "Merge ready, landed, done or stopped",
};

/** @param {Task} task @returns {keyof typeof columns} */
function columnOf({ needs, standing }) {
  if (needs) return "Needs you";
  if (standing === "waiting") return "To do";
  return ["working", "open", "published"].includes(standing) ? "In progress" : "Closed";
}

/** @param {{projectId: string, task: Task}} props */
function Card({ projectId, task }) {
  return html`<li class="card task-card">
    <div class="meta"><span class="mono">${task.id}</span><span class="grow">${task.agent}</span><${Ago} time=${task.updatedAt} /></div>
    <a class="item clamp" href=${link(projectId, "tasks", task.id)}>${task.title}</a>
    <${StandingBadge} of=${task} />
    <${ForgeLinks} task=${task} />
    ${task.size.files > 0 && html`<small><${DiffSize} size=${task.size} /></small>`}
  </li>`;
}

/** @param {{projectId: string, projects: ProjectOverview[]}} props */
export function Board({ projectId, projects }) {
  const project = projectOf(projects, projectId);
  const { field, matches, filtering } = useFilter("Filter the tasks");
  const [all, setAll] = useState(false);
  /** @type {import("../../lib/api.js").Resource<Task[]>} */
  const { data: fromGit = [], error } = useFromGit(all ? "/api/tasks?all=1" : "/api/tasks", projectId, project.tasks);
  useItemKeys();

  const byId = new Map(fromGit.map((task) => [task.id, task]));
  const live = new Set(project.tasks.map((task) => task.id));
  const cleaned = fromGit.filter((task) => task.state === "CLEANED" && !live.has(task.id));
  const tasks = [...project.tasks.map((task) => preferGit(task, byId.get(task.id))), ...cleaned];
  const shown = tasks.filter(({ id, title, agent, standing, why }) => matches([id, title, agent, standing, why].join(" "))).reverse();

  return html`<div class="page wide">
    <${PageHeader} title=${project.name} detail=${html`<span class="mono">${project.path}</span>`}>
      ${field}
      <button class="button" aria-pressed=${all} onClick=${() => setAll(!all)}>Show cleaned</button>
      <a class="button primary" href=${link(projectId, "new")}><${Icon} name="plus" />New task</a>
    <//>
    <${ErrorNote} error=${project.problem ? { message: project.problem } : unlessOffline(error)} />
    ${tasks.length === 0 && html`<${Empty} icon="board" title="No tasks here">
      <p>Describe a change, and an agent makes it in a worktree of its own. Your checkout stays as it is.</p>
      <a class="button primary" href=${link(projectId, "new")}>Create a task</a>
      <${Command} text="git deckent run 'Fix the failing test'" />
    <//>`}
    ${tasks.length > 0 && html`<div class="board">
      ${Object.entries(columns).map(([title, hint]) => {
        const cards = shown.filter((task) => columnOf(task) === title);
        return html`<section class="column" aria-label=${title}>
          <h2>${title} <span class="muted">${cards.length}</span></h2>
          <ul>${cards.map((task) => html`<${Card} key=${task.id} projectId=${projectId} task=${task} />`)}</ul>
          ${cards.length === 0 && html`<small>${filtering ? "No task matches" : hint}</small>`}
        </section>`;
      })}
    </div>`}
  </div>`;
}
