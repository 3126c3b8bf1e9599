// A sprint's heading, with all that the user can do to it.
import { call, post, useAction } from "../../lib/api.js";
import { plural } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { ErrorNote, PageHeader } from "../../lib/parts.js";
import { StandingBadge, WithheldNotes } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { AbandonDialog, ResumeEarlierDialog, StartDialog } from "./dialogs.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { LeftOut, Sprint } from "./types.js" */

/** @param {{sprint: Sprint}} props */
function Facts({ sprint }) {
  return html`<${StandingBadge} of=${sprint} />
    ${sprint.title && html`<span class="mono">${sprint.id}</span>`}
    <span>${plural(sprint.tasks.length, "task")}</span>
    <span>${sprint.planningMode === "ai" ? "Planned by an agent" : "Planned as written"}</span>
    ${sprint.target && html`<span>Lands on <span class="mono">${sprint.target}</span></span>`}`;
}

/** @param {{project: ProjectOverview, sprint: Sprint, latest: boolean}} props */
export function Steering({ project, sprint, latest }) {
  const { busy, error, run } = useAction();
  const [dialog, setDialog] = useState("");
  const [leftOut, setLeftOut] = useState(/** @type {LeftOut | undefined} */ (undefined));
  const { id, outdated, resumable, startedAt, completedAt } = sprint;
  const can = (/** @type {string} */ action) => sprint.actions.includes(action);
  const steer = (/** @type {string} */ verb) => () => run(() => post(`/api/sprints/${id}/${verb}`, project.id));
  const directives = link(project.id, "sprint", "directives");
  const asking = { project, sprint, onClose: () => setDialog("") };
  // The dialog opens with its warnings, so that nobody confirms it before they are there.
  const askToStart = () => run(async () => {
    setLeftOut(await call("/api/left-out", project.id));
    setDialog("start");
  });

  // Each button has a key, so that none turns into another while it has the focus.
  return html`<${PageHeader} title=${sprint.title || id} detail=${html`<${Facts} sprint=${sprint} />`}>
      ${completedAt && html`<a key="review" class="button primary" href=${link(project.id, "sprints", id, "review")}><${Icon} name="file" />Review the sprint</a>`}
      ${latest && !startedAt && html`<a key="edit" class="button ${outdated ? "primary" : ""}" href=${directives}>${outdated ? "Plan again" : "Edit the directives"}</a>`}
      ${resumable && html`<button key="earlier" class="button" onClick=${() => setDialog("earlier")}>Resume ${resumable.sprintId}…</button>`}
      ${can("confirm") && html`<button key="confirm" class="button" aria-disabled=${busy} onClick=${steer("confirm")}><${Icon} name="check" />Confirm the plan</button>`}
      ${can("start") && html`<button key="start" class="button primary" aria-disabled=${busy} onClick=${askToStart}><${Icon} name="play" />Start the sprint</button>`}
      ${can("abandon") && html`<button key="abandon" class="button danger" onClick=${() => setDialog("abandon")}>Abandon…</button>`}
      ${can("pause") && html`<button key="pause" class="button" aria-disabled=${busy} onClick=${steer("pause")}>Pause</button>`}
      ${can("resume") && html`<button key="resume" class="button ${completedAt ? "" : "primary"}" aria-disabled=${busy} onClick=${steer("resume")}><${Icon} name="play" />Resume</button>`}
      ${latest && completedAt && html`<a key="next" class="button" href=${directives}><${Icon} name="plus" />Plan the next sprint</a>`}
    <//>
    <${ErrorNote} error=${error} />
    <${WithheldNotes} withheld=${sprint.withheld} />
    ${dialog === "start" && html`<${StartDialog} ...${asking} leftOut=${leftOut} />`}
    ${dialog === "earlier" && resumable && html`<${ResumeEarlierDialog} ...${asking} earlier=${resumable} />`}
    ${dialog === "abandon" && html`<${AbandonDialog} ...${asking} />`}`;
}
