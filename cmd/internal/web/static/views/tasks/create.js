// The form for a new task.
import { post, submit, useAction, useResource } from "../../lib/api.js";
import { Icon } from "../../lib/icons.js";
import { submitOnEnter } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { ErrorNote, PageHeader } from "../../lib/parts.js";
import { html, useEffect, useRef, useState } from "../../lib/view.js";
import { projectOf } from "./shared.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Agent, Task } from "../../lib/types.js" */

/** @param {{projectId: string, projects: ProjectOverview[]}} props */
export function NewTask({ projectId, projects }) {
  /** @type {import("../../lib/api.js").Resource<Agent[]>} */
  const { data: agents } = useResource("/api/agents", projectId, { live: false });
  const { busy, error, run } = useAction();
  const [made, setMade] = useState(/** @type {Task | null} */ (null));
  const prompt = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  // A prompt takes a while to write, so it outlasts a look at another view.
  const draftKey = `agentdeck.draft.${projectId}`;
  useEffect(() => prompt.current?.focus(), []);

  const create = submit(({ later, scope = "", autoApprove, unattended, ...brief }) =>
    run(async () => {
      // A task that was made and could not start is tried again, not made twice.
      /** @type {Task} */
      const task = made ?? (await post("/api/tasks", projectId, { ...brief, scope: scope.split(",").map((path) => path.trim()).filter(Boolean) }));
      setMade(task);
      sessionStorage.removeItem(draftKey);
      // The task's page says why one that may not start has not.
      const permissions = { autoApprove: Boolean(autoApprove), unattended: Boolean(unattended) };
      if (!later && task.actions.includes("run")) await post(`/api/tasks/${task.id}/run`, projectId, permissions);
      location.hash = link(projectId, "tasks", task.id);
    }),
  );

  return html`<div class="page narrow">
    <${PageHeader} title="New task" detail="In ${projectOf(projects, projectId).name}" />
    <form class="card stack roomy" onSubmit=${create} onKeyDown=${submitOnEnter}>
      <fieldset class="stack roomy" disabled=${made !== null}>
        <label class="field">What should the agent do?
          <textarea class="input" name="prompt" rows="7" required ref=${prompt} defaultValue=${sessionStorage.getItem(draftKey) ?? ""}
            placeholder="Say what is wrong or missing, and how you would know that it is done."
            onInput=${(/** @type {{target: HTMLTextAreaElement}} */ { target }) => sessionStorage.setItem(draftKey, target.value)} />
        </label>
        <div class="fields pairs">
          <label class="field">Title<input class="input" name="title" autocomplete="off" placeholder="The prompt's first line" /></label>
          <label class="field">Scope<input class="input" name="scope" spellcheck=${false} placeholder="Anywhere, or such as src/, README.md" /></label>
          <label class="field">Agent
            <select class="input" name="agentId">
              <option value="">${["Default", ...(agents ?? []).filter((agent) => agent.default).map((agent) => `(${agent.name})`)].join(" ")}</option>
              ${agents?.map(({ name, available, version = "" }) => html`<option value=${name} disabled=${!available}>${name} ${available ? version : "(not installed)"}</option>`)}
            </select>
          </label>
          <label class="field">Model<input class="input" name="model" spellcheck=${false} placeholder="The agent's default" /></label>
        </div>
        ${agents?.every((agent) => !agent.available) && html`<p class="note warn">No coding agent is installed. Install one, such as Codex or Claude Code, or define your own in deckent.toml.</p>`}
        <fieldset>
          <legend>Where it works</legend>
          <div class="fields pairs">
            <label class="choice boxed"><input type="radio" name="executionMode" value="ISOLATED_WORKTREE" defaultChecked />
              <span>Isolated worktree<small>On a branch of its own. Your files stay as they are.</small></span></label>
            <label class="choice boxed"><input type="radio" name="executionMode" value="CURRENT_WORKSPACE" />
              <span>Current workspace<small>It edits your checkout, one task at a time.</small></span></label>
          </div>
        </fieldset>
      </fieldset>
      ${projectOf(projects, projectId).mayAutoApprove && html`<label class="choice"><input type="checkbox" name="unattended" />
        <span>Run unattended<small>Nothing waits for you, and the work stays in a sandbox until it lands.</small></span></label>`}
      ${projectOf(projects, projectId).mayAutoApprove && html`<label class="choice"><input type="checkbox" name="autoApprove" />
        <span>Approve every request in advance<small>The agent may run any command without asking. Only for a task that you start now.</small></span></label>`}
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
