// What can be done to a task. The server has the last word on each.
import { post, useAction } from "../../lib/api.js";
import { Icon } from "../../lib/icons.js";
import { submitOnEnter } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { active } from "./needs.js";
import { submit } from "./shared.js";

/** @import { Task } from "../../lib/types.js" */
/** @typedef {{verb: string, label: string, doing: string, style?: string, icon?: import("../../lib/icons.js").IconName, when: (task: Task) => unknown}} Action */

/** @param {Task} task */
const waiting = (task) => ["DRAFT", "TODO", "PAUSED"].includes(task.state);

/** @param {Task} task */
export const finished = (task) => !active(task) && !waiting(task) && !["CLEANED", "CLEANUP_FAILED"].includes(task.state);

/** @type {Action[]} */
const actions = [
  { verb: "run", label: "Start", doing: "Starting…", style: "primary", icon: "play", when: (task) => waiting(task) && task.state !== "DRAFT" },
  { verb: "stop", label: "Stop", doing: "Stopping…", style: "danger", icon: "stop", when: active },
  { verb: "stop", label: "Cancel task", doing: "Cancelling…", when: waiting },
  { verb: "restore", label: "Restore", doing: "Restoring…", style: "primary", when: (task) => task.state === "CLEANED" },
  { verb: "merge-ready", label: "Mark merge ready", doing: "Marking…", when: (task) => finished(task) && task.size.files && !["MERGE_READY", "DONE"].includes(task.state) },
  { verb: "done", label: "Mark done", doing: "Marking…", when: (task) => finished(task) && task.state !== "DONE" },
  { verb: "retry", label: "Retry task", doing: "Copying…", when: (task) => !active(task) && !waiting(task) && (task.description || task.command) },
  { verb: "clean-worktree", label: "Clean worktree", doing: "Cleaning…", when: (task) => finished(task) || task.state === "CLEANUP_FAILED" },
];

/**
 * Returns a task's buttons, and the note that says why one was refused.
 * @param {string} projectId @param {Task} task @param {() => void} reload
 */
export function useTaskActions(projectId, task, reload) {
  const { busy, error, run } = useAction();
  const [last, setLast] = useState("");
  /** @param {string} verb @param {object} [body] */
  const send = (verb, body) =>
    run(async () => {
      setLast(verb);
      /** @type {Task} */
      const result = await post(`/api/tasks/${task.id}/${verb}`, projectId, body).finally(reload);
      if (verb === "retry") location.hash = link(projectId, "tasks", result.id);
    });

  const buttons = actions.filter(({ when }) => when(task)).map(({ verb, label, doing, style = "", icon }) => html`
    <button key=${label} class="button ${style}" aria-disabled=${busy} onClick=${() => send(verb)}>
      ${icon && html`<${Icon} name=${icon} />`}${busy && last === verb ? doing : task.here && verb === "clean-worktree" ? "Close record" : label}
    </button>`);
  const refusal = html`<${ErrorNote} error=${error}>
    ${last === "clean-worktree" && error?.hint?.includes("--discard") && html`<div class="row">
      <button class="button danger" onClick=${() => send(last, { discard: true })}>Set the changes aside and clean</button>
      <small>Restore brings them back.</small>
    </div>`}
  <//>`;
  return { buttons, refusal };
}

/** @param {{projectId: string, task: Task}} props */
export function ReplyForm({ projectId, task }) {
  const { busy, error, run } = useAction();
  const send = submit(({ text }, form) => run(() => post(`/api/tasks/${task.id}/reply`, projectId, { text }).then(() => form.reset())));
  return html`<form class="card stack" onSubmit=${send} onKeyDown=${submitOnEnter}>
    <label class="field">Reply to the agent<textarea class="input" name="text" rows="3" required placeholder="What should it do next?" /></label>
    <${ErrorNote} error=${error} />
    <div class="row">
      <small class="grow">It goes on in the same worktree and conversation.</small>
      <button class="button" aria-disabled=${busy}><${Icon} name="message" />Send reply</button>
    </div>
  </form>`;
}
