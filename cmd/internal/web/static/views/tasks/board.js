// A project's tasks, in columns. The records show at once, and what git says follows.
import { sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { useKeys } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { Ago, Command, DiffSize, Empty, ErrorNote, PageHeader, StateBadge, stateLabel, VerdictBadge } from "../../lib/parts.js";
import { html, useRef, useState } from "../../lib/view.js";
import { projectOf, useItemKeys, useLook, withLook } from "./shared.js";

/** @import { ProjectOverview, Task } from "../../lib/types.js" */

/** @type {[title: string, hint: string, states: string[]][]} */
const columns = [
  ["To do", "Tasks that have yet to start", ["DRAFT", "TODO", "PAUSED"]],
  ["In progress", "No agent is at work", ["CREATING_WORKTREE", "RUNNING", "AWAITING_INPUT", "OPEN"]],
  ["To review", "Finished work comes here", ["REVIEW", "FAILED", "WORKTREE_FAILED", "CLEANUP_FAILED"]],
  ["Closed", "Merge ready, done or cancelled", ["MERGE_READY", "DONE", "CANCELLED", "CLEANED"]],
];

/** @param {{projectId: string, task: Task}} props */
function Card({ projectId, task }) {
  const problem = task.state !== "CANCELLED" && (task.broken ?? task.problem);
  return html`<li class="card task-card">
    <div class="meta"><span class="mono">${task.id}</span><span class="grow">${task.agent}</span><${Ago} time=${task.updatedAt} /></div>
    <a class="item clamp" href=${link(projectId, "tasks", task.id)}>${task.title}</a>
    ${problem && html`<small class="clamp">${sentence(problem)}</small>`}
    <div class="row">
      <${StateBadge} state=${task.state} />
      ${task.landed ? html`<span class="badge good">Landed</span>` : !problem && html`<${VerdictBadge} task=${task} />`}
    </div>
    ${task.size.files > 0 && html`<small><${DiffSize} size=${task.size} /></small>`}
  </li>`;
}

/** @param {{projectId: string, projects: ProjectOverview[]}} props */
export function Board({ projectId, projects }) {
  const project = projectOf(projects, projectId);
  const [filter, setFilter] = useState("");
  const [all, setAll] = useState(false);
  const search = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @type {import("../../lib/api.js").Resource<Task[]>} */
  const { data: looks = [], error } = useLook(all ? "/api/tasks?all=1" : "/api/tasks", projectId, project.tasks);
  useItemKeys();
  useKeys({ "/": () => search.current?.focus() });

  const lookOf = new Map(looks.map((task) => [task.id, task]));
  const live = new Set(project.tasks.map((task) => task.id));
  const tasks = [...project.tasks.map((task) => withLook(task, lookOf.get(task.id))), ...looks.filter((task) => task.state === "CLEANED" && !live.has(task.id))];
  const words = filter.toLowerCase().split(/\s+/);
  const shown = tasks.filter((task) => words.every((word) => `${task.id} ${task.title} ${task.agent ?? ""} ${stateLabel(task.state)}`.toLowerCase().includes(word))).reverse();

  return html`<div class="page wide">
    <${PageHeader} title=${project.name} detail=${html`<span class="mono">${project.path}</span>`}>
      <input class="input filter" type="search" ref=${search} aria-label="Filter the tasks" placeholder="Filter" value=${filter}
        onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setFilter(target.value)} />
      <button class="button" aria-pressed=${all} onClick=${() => setAll(!all)}>Show cleaned</button>
      <a class="button primary" href=${link(projectId, "new")}><${Icon} name="plus" />New task</a>
    <//>
    <${ErrorNote} error=${project.problem ? { message: project.problem } : error?.status ? error : undefined} />
    ${tasks.length === 0 && html`<${Empty} icon="board" title="No tasks here">
      <p>Describe a change, and an agent makes it in a worktree of its own. Your checkout stays as it is.</p>
      <a class="button primary" href=${link(projectId, "new")}>Create a task</a>
      <${Command} text="git deckent run 'Fix the failing test'" />
    <//>`}
    ${tasks.length > 0 && html`<div class="board">
      ${columns.map(([title, hint, states]) => {
        const cards = shown.filter((task) => states.includes(task.state));
        return html`<section class="column" aria-label=${title}>
          <h2>${title} <span class="muted">${cards.length}</span></h2>
          <ul>${cards.map((task) => html`<${Card} key=${task.id} projectId=${projectId} task=${task} />`)}</ul>
          ${cards.length === 0 && html`<small>${filter ? "No task matches" : hint}</small>`}
        </section>`;
      })}
    </div>`}
  </div>`;
}
