// The form for a new task.
import { post, submit, useAction } from "../../lib/api.js";
import { Icon } from "../../lib/icons.js";
import { submitOnEnter } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { ErrorNote, PageHeader } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { WithChangesChoice } from "../land/with-changes.js";
import { BriefFields, useBrief } from "./brief.js";
import { projectOf, StartedElsewhere } from "./shared.js";
import { chooseWithChanges } from "./start.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */

/** The permissions belong to a run, and are not kept with a task that starts later. @param {{isolated: boolean, mayAutoApprove: boolean}} props */
function StartChoices({ isolated, mayAutoApprove }) {
  return html`
    ${isolated && html`<${WithChangesChoice} />`}
    ${mayAutoApprove && html`<fieldset class="stack">
      <legend>If you start it now</legend>
      <label class="choice"><input type="checkbox" name="unattended" />
        <span>Run unattended<small>Nothing waits for you, and the work stays in a sandbox until it lands.</small></span></label>
      <label class="choice"><input type="checkbox" name="autoApprove" />
        <span>Approve every request in advance<small>The agent may run any command without asking.</small></span></label>
    </fieldset>`}`;
}

/** @param {{projectId: string, projects: ProjectOverview[]}} props */
export function NewTask({ projectId, projects }) {
  const project = projectOf(projects, projectId);
  const brief = useBrief(projectId);
  const { busy, error, run } = useAction();
  const [made, setMade] = useState(/** @type {Task | null} */ (null));

  const create = submit(({ later, scope = "", autoApprove, unattended, withChanges, ...fields }) =>
    run(async () => {
      // A task that was made and could not start is tried again, not made twice.
      /** @type {Task} */
      const task = made ?? (await post("/api/tasks", projectId, { ...fields, scope: scope.split(",").map((path) => path.trim()).filter(Boolean) }));
      setMade(task);
      brief.forget();
      if (withChanges) chooseWithChanges(projectId, task);
      // The task's page says why one that may not start has not.
      const choices = { autoApprove: Boolean(autoApprove), unattended: Boolean(unattended), withChanges: withChanges ? true : undefined };
      if (!later && task.actions.includes("run")) await post(`/api/tasks/${task.id}/run`, projectId, choices);
      location.hash = link(projectId, "tasks", task.id);
    }),
  );

  return html`<div class="page narrow">
    <${PageHeader} title="New task" detail=${html`<span>In ${project.name}</span><${StartedElsewhere} project=${project} />`} />
    <form class="card stack roomy" onSubmit=${create} onKeyDown=${submitOnEnter}>
      <${BriefFields} projectId=${projectId} brief=${brief} disabled=${made !== null} />
      <${StartChoices} isolated=${brief.values.executionMode === "ISOLATED_WORKTREE"} mayAutoApprove=${project.mayAutoApprove} />
      <${ErrorNote} error=${error}>
        ${made && html`<p>The task was created as <a href=${link(projectId, "tasks", made.id)}>${made.id}</a>, and has not started.</p>`}
      <//>
      <div class="row">
        <button class="button primary" aria-disabled=${busy}><${Icon} name="play" />${busy ? "Working…" : made ? "Start" : "Create and start"}</button>
        ${!made && html`<button class="button" name="later" value="yes" aria-disabled=${busy}>Create only</button>`}
      </div>
    </form>
  </div>`;
}
