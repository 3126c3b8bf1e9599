// What needs the user, in all projects.
import { chosenProject } from "../../lib/chosen-project.js";
import { ForgeLinks } from "../../lib/forge.js";
import { plural, visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Ago, DiffSize, Empty, ErrorNote, PageHeader, Panel } from "../../lib/parts.js";
import { NextSteps, StandingBadge, toneOf } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { AwaitingFix } from "../sprint/failures.js";
import { Briefings } from "./briefings.js";
import { needsOf, useArrivalOrder } from "./needs.js";
import { RequestForm } from "./request.js";
import { useItemKeys } from "./shared.js";

/** @import { Need } from "./needs.js" */
/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */
/** @import { IconName } from "../../lib/icons.js" */
/** @import { Children } from "../../lib/view.js" */

function NotifyButton() {
  const [permission, setPermission] = useState("Notification" in window ? Notification.permission : "denied");
  if (permission !== "default") return null;
  return html`<button class="button" onClick=${() => Notification.requestPermission().then(setPermission)}><${Icon} name="bell" />Notify me</button>`;
}

/** @param {{icon: IconName, project: ProjectOverview, task?: Task, title?: string, href: string, aside?: Children, children?: Children}} props */
function Item({ icon, project, task, title = task?.title, href, aside, children }) {
  return html`<li class="need">
    <span class="mark ${task ? toneOf(task) : "warn"}"><${Icon} name=${icon} /></span>
    <div class="stack">
      <div class="row">
        <div class="need-title">
          <a class="item" href=${href}>${title}</a>
          <div class="meta">
            ${task && html`<${StandingBadge} of=${task} />`}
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

/** An edit of more lines would bury the items below it, so it is read and decided on its task's page. */
const mostLines = 80;

/** @param {import("../../lib/types.js").Request} request */
const isTooLong = ({ edits = [] }) => edits.flatMap(({ diff }) => diff.split("\n")).length > mostLines;

/** @param {{need: Need}} props */
function NeedItem({ need: { kind, headline, href, project, task, request } }) {
  const about = { project, task, href };
  if (!task) {
    return html`<${Item} ...${about} icon="flag" title=${headline} aside=${html`<a class="button" href=${href}>Decide</a>`}>
      <${AwaitingFix} projectId=${project.id} checkpoint=${project.checkpoint} tasks=${project.tasks} />
    <//>`;
  }
  if (request && isTooLong(request)) {
    return html`<${Item} ...${about} icon="file" aside=${html`<a class="button" href=${href}>Read and decide</a>`}>
      <pre class="code">${visible(request.summary)}</pre>
    <//>`;
  }
  if (request) {
    return html`<${Item} ...${about} icon=${request.kind === "approval" ? "terminal" : "message"}>
      <${RequestForm} projectId=${project.id} task=${task} request=${request} />
    <//>`;
  }
  if (kind === "pull") return html`<${Item} ...${about} icon="flag"><${ForgeLinks} task=${task} /><${NextSteps} steps=${task.next} /><//>`;
  if (kind === "failure") return html`<${Item} ...${about} icon="alert" />`;
  return html`<${Item} ...${about} icon="file" aside=${html`<a class="button small" href="${href}/review">Review</a>`} />`;
}

/** @param {{title: string, kinds: Need["kind"][], needs: Need[]}} props */
function Group({ title, kinds, needs }) {
  const items = needs.filter((need) => kinds.includes(need.kind));
  return items.length > 0 && html`<${Panel} title=${title} count=${items.length}>
    <ul class="list">${items.map((need) => html`<${NeedItem} key=${need.key} need=${need} />`)}</ul>
  <//>`;
}

/** @param {{projects: ProjectOverview[]}} props */
export function Inbox({ projects }) {
  useItemKeys();
  const needs = useArrivalOrder(needsOf(projects));
  const working = projects.flatMap((project) => project.tasks.filter((task) => task.standing === "working").map((task) => ({ project, task })));
  const home = chosenProject(projects);

  return html`<div class="page narrow">
    <${PageHeader} title="Needs you" detail="${plural(needs.length, "item")} · watching ${plural(projects.length, "project")}">
      <${NotifyButton} />
      ${home && html`<a class="button primary" href=${link(home.id, "new")}><${Icon} name="plus" />New task</a>`}
    <//>
    ${projects.map(({ name, problem }) => problem && html`<${ErrorNote} error=${{ message: `the project ${name} cannot be read`, hint: problem }} />`)}
    ${needs.length === 0 && html`<${Empty} icon="check" title="Nothing needs you">
      <p>Approvals, questions, failures and finished work from all your projects show up here as they happen.</p>
      ${!home && html`<a class="button" href="#/projects">Add a project</a>`}
    <//>`}
    <${Group} title="Waiting for you" kinds=${["request", "checkpoint", "pull"]} needs=${needs} />
    <${Briefings} projects=${projects} />
    <${Group} title="Failed" kinds=${["failure"]} needs=${needs} />
    <${Group} title="Ready for review" kinds=${["review"]} needs=${needs} />
    ${working.length > 0 && html`<${Panel} title="Working" count=${working.length}>
      <ul class="list">
        ${working.map(({ project, task }) => html`<${Item} key=${project.id + task.id} icon="play" project=${project} task=${task} href=${link(project.id, "tasks", task.id)} />`)}
      </ul>
    <//>`}
    ${projects.some(({ awaitsGit }) => awaitsGit) && html`<p class="loading" role="status">Looking for edits in the worktrees…</p>`}
  </div>`;
}
