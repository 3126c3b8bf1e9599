// What needs the user, in all projects.
import { plural, sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Ago, DiffSize, Empty, ErrorNote, PageHeader, StateBadge, VerdictBadge } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { active, needsOf } from "./needs.js";
import { RequestForm } from "./request.js";
import { Panel, useItemKeys } from "./shared.js";

/** @import { Need } from "./needs.js" */
/** @import { ProjectOverview, Task } from "../../lib/types.js" */
/** @import { IconName } from "../../lib/icons.js" */
/** @import { Children } from "../../lib/view.js" */

function NotifyButton() {
  const [permission, setPermission] = useState("Notification" in window ? Notification.permission : "denied");
  if (permission !== "default") return null;
  return html`<button class="button" onClick=${() => Notification.requestPermission().then(setPermission)}><${Icon} name="bell" />Notify me</button>`;
}

/** @param {{icon: IconName, tone: string, project: ProjectOverview, task?: Task, title?: string, href: string, aside?: Children, children?: Children}} props */
function Item({ icon, tone, project, task, title = task?.title, href, aside, children }) {
  return html`<li class="need">
    <span class="mark ${tone}"><${Icon} name=${icon} /></span>
    <div class="stack">
      <div class="row">
        <div class="need-title">
          <a class="item" href=${href}>${title}</a>
          <div class="meta">
            <span>${project.name}</span>
            ${task && html`<span class="mono">${task.id}</span><${Ago} time=${task.updatedAt} /><${DiffSize} size=${task.size} />`}
          </div>
        </div>
        ${aside}
      </div>
      ${children}
    </div>
  </li>`;
}

/** @param {{need: Need}} props */
function NeedItem({ need: { kind, headline, href, project, task, request } }) {
  const about = { project, task, href };
  if (request) {
    return html`<${Item} ...${about} icon=${request.kind === "approval" ? "terminal" : "message"} tone="warn" aside=${html`<span class="badge warn">${headline}</span>`}>
      <${RequestForm} projectId=${project.id} request=${request} />
    <//>`;
  }
  if (!task) return html`<${Item} ...${about} icon="flag" tone="warn" title=${sentence(headline)} aside=${html`<a class="button" href=${href}>Decide</a>`} />`;
  if (kind === "failure") {
    return html`<${Item} ...${about} icon="alert" tone="bad" aside=${html`<${StateBadge} state=${task.state} />`}>
      ${task.problem && html`<p class="muted clamp">${sentence(task.problem)}</p>`}
    <//>`;
  }
  const review = html`<${VerdictBadge} task=${task} /><a class="button small" href=${link(project.id, "tasks", task.id, "review")}>Review</a>`;
  return html`<${Item} ...${about} icon="file" tone="accent" aside=${review} />`;
}

/** @type {[title: string, kinds: Need["kind"][]][]} */
const groups = [
  ["Waiting for you", ["request", "checkpoint"]],
  ["Failed", ["failure"]],
  ["Ready for review", ["finished"]],
];

/** @param {{projects: ProjectOverview[]}} props */
export function Inbox({ projects }) {
  useItemKeys();
  const needs = needsOf(projects);
  const running = projects.flatMap((project) => project.tasks.filter((task) => active(task) && task.state !== "AWAITING_INPUT").map((task) => ({ project, task })));
  const home = projects.find((project) => project.current) ?? projects.at(0);

  return html`<div class="page narrow">
    <${PageHeader} title="Needs you" detail="${plural(needs.length, "item")} · watching ${plural(projects.length, "project")}">
      <${NotifyButton} />
      ${home && html`<a class="button primary" href=${link(home.id, "new")}><${Icon} name="plus" />New task</a>`}
    <//>
    ${projects.map(({ name, problem }) => problem && html`<${ErrorNote} error=${{ message: `${name} cannot be read`, hint: problem }} />`)}
    ${needs.length === 0 && html`<${Empty} icon="check" title="Nothing needs you">
      <p>Approvals, questions, failures and finished work from all your projects show up here as they happen.</p>
      ${!home && html`<a class="button" href="#/projects">Add a project</a>`}
    <//>`}
    ${groups.map(([title, kinds]) => {
      const items = needs.filter((need) => kinds.includes(need.kind));
      return items.length > 0 && html`<${Panel} key=${title} title=${title} count=${items.length}>
        <ul class="list">${items.map((need) => html`<${NeedItem} key=${need.key} need=${need} />`)}</ul>
      <//>`;
    })}
    ${running.length > 0 && html`<${Panel} title="Running" count=${running.length}>
      <ul class="list">
        ${running.map(({ project, task }) => html`<${Item} key=${project.id + task.id} icon="play" tone="" project=${project} task=${task}
          href=${link(project.id, "tasks", task.id)} aside=${html`<${StateBadge} state=${task.state} />`} />`)}
      </ul>
    <//>`}
  </div>`;
}
