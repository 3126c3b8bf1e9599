// The buttons for the actions that the server offers on a task.
import { post, useAction } from "../../lib/api.js";
import { Dialog } from "../../lib/dialog.js";
import { sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { useWithChanges } from "./start.js";

/** @import { Task } from "../../lib/types.js" */

/** @type {Record<string, {route: string, label: string, doing: string, style?: string, icon?: import("../../lib/icons.js").IconName}>} */
const buttons = {
  run: { route: "run", label: "Start", doing: "Starting…", style: "primary", icon: "play" },
  stop: { route: "stop", label: "Stop", doing: "Stopping…", style: "danger", icon: "stop" },
  restore: { route: "restore", label: "Restore", doing: "Restoring…", style: "primary" },
  verify: { route: "verify", label: "Run checks", doing: "Checking…", style: "small" },
  ready: { route: "merge-ready", label: "Mark merge ready", doing: "Marking…" },
  done: { route: "done", label: "Mark done", doing: "Marking…" },
  retry: { route: "retry", label: "Retry task", doing: "Copying…" },
  clean: { route: "clean-worktree", label: "Clean worktree", doing: "Cleaning…" },
  discard: { route: "clean-worktree", label: "Discard and clean…", doing: "Cleaning…" },
};

/** @param {string} action @param {Task} task */
function labelOf(action, task) {
  if (action === "stop" && task.standing === "waiting") return "Cancel task";
  return action === "clean" && task.here ? "Close record" : buttons[action].label;
}

/**
 * Returns a button for each of the wanted actions that applies, the choice that goes with Start, and the note or dialog that pressing one brings up.
 * @param {string} projectId @param {Task} task @param {string[]} wanted @param {() => void} [reload]
 */
export function useTaskActions(projectId, task, wanted, reload) {
  const { busy, error, run, clear } = useAction();
  const withChanges = useWithChanges(projectId, task);
  const [pressed, setPressed] = useState("");
  const [confirming, setConfirming] = useState(false);
  const runs = task.runs?.length ?? 0;
  const [runsSeen, setRunsSeen] = useState(runs);
  /** @param {string} action */
  const send = (action) => run(async () => {
    setPressed(action);
    setConfirming(false);
    const body = { discard: { discard: true }, run: { withChanges: withChanges.isChosen } }[action];
    const result = await post(`/api/tasks/${task.id}/${buttons[action].route}`, projectId, body).finally(reload);
    if (action === "retry") location.hash = link(projectId, "tasks", result.id);
  });
  const keep = () => {
    setConfirming(false);
    clear();
  };
  /** @param {string} action */
  const press = (action) => {
    setRunsSeen(runs);
    if (action === "discard") setConfirming(true);
    else void send(action);
  };
  /** @param {string} action */
  const button = (action) => {
    const { doing, style = "", icon } = buttons[action];
    return html`<button key=${action} class="button ${style}" aria-disabled=${busy} onClick=${() => press(action)}>
      ${icon && html`<${Icon} name=${icon} />`}${busy && pressed === action ? doing : labelOf(action, task)}
    </button>`;
  };

  // A clean may find uncommitted work that the page has not seen.
  const found = error?.code === "needs_discard" && error.message;
  // The question was about the work as it was then.
  const confirmation = runs !== runsSeen ? html`<${Dialog} title="${task.id} has run again" onClose=${keep}>
    <p>Nothing was cleaned, since it may have work that you have not seen.</p>
  <//>` : html`<${Dialog} title="Discard the uncommitted work of ${task.id}?" onClose=${keep} closeLabel="Keep"
    onSubmit=${() => send("discard")} button=${html`<button class="button danger">Set the changes aside and clean</button>`}>
    ${found && html`<p class="prose">${sentence(found)}</p>`}
    <p class="muted">Cleaning removes the worktree and sets its uncommitted changes aside. Restore brings them back.</p>
  <//>`;
  return {
    buttons: wanted.filter((action) => task.actions.includes(action)).map(button),
    startChoice: withChanges.choice,
    outcome: confirming || found ? confirmation : html`<${ErrorNote} error=${error} />`,
  };
}
