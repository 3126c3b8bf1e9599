// Whether a task that waits is to start from the user's uncommitted changes. The tab keeps the choice until then.
import { useDraft, writeDraft } from "../../lib/drafts.js";
import { html } from "../../lib/view.js";
import { WithChangesChoice } from "../land/with-changes.js";

/** @import { Task } from "../../lib/types.js" */

/** @param {string} projectId @param {Task} task */
const keyOf = (projectId, task) => `${projectId} ${task.id} with changes`;

/** Ticks the box on the task's page. @param {string} projectId @param {Task} task */
export const chooseWithChanges = (projectId, task) => writeDraft(keyOf(projectId, task), "yes");

/** Returns the box, if the task has no starting point yet, and whether it is shown and ticked. @param {string} projectId @param {Task} task */
export function useWithChanges(projectId, task) {
  const [draft, write] = useDraft(keyOf(projectId, task));
  const applies = task.actions.includes("run") && !task.here && !task.path && !task.onto;
  const isChosen = applies && draft !== "";
  const choose = (/** @type {{target: HTMLInputElement}} */ { target }) => write(target.checked ? "yes" : "");
  return { isChosen, choice: applies && html`<div class="card"><${WithChangesChoice} checked=${isChosen} onInput=${choose} /></div>` };
}
