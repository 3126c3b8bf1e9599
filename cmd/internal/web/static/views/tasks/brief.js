// The fields that say what a new task is.
import { useResource } from "../../lib/api.js";
import { useDraft } from "../../lib/drafts.js";
import { ExecutorField, local, useExecutors } from "../../lib/executors.js";
import { html, useEffect, useRef, useState } from "../../lib/view.js";

/** @typedef {import("../../lib/types.js").Agent & {takesModel: boolean}} Agent */

const blank = { prompt: "", title: "", scope: "", agentId: "", executor: "", model: "", executionMode: "ISOLATED_WORKTREE" };

/** What the fields hold. It takes a while to write, so it outlasts a look at another view. @param {string} projectId */
export function useBrief(projectId) {
  const [draft, writeDraft] = useDraft(`${projectId} new task`);
  const [values, setValues] = useState(/** @type {() => typeof blank} */ (() => ({ ...blank, ...JSON.parse(draft || "{}") })));
  return {
    values,
    /** @param {{target: HTMLInputElement}} event */
    change({ target }) {
      const next = { ...values, [target.name]: target.value };
      setValues(next);
      writeDraft(JSON.stringify(next));
    },
    forget: () => writeDraft(""),
  };
}

/** @param {{projectId: string, brief: ReturnType<typeof useBrief>, disabled: boolean}} props */
export function BriefFields({ projectId, brief: { values, change }, disabled }) {
  /** @type {import("../../lib/api.js").Resource<Agent[]>} */
  const { data: agents } = useResource("/api/agents", projectId, { live: false });
  const prompt = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => prompt.current?.focus(), []);
  const byDefault = agents?.find((agent) => agent.default);
  const chosen = values.agentId ? agents?.find(({ name }) => name === values.agentId) : byDefault;
  const executors = useExecutors(projectId);
  const isolated = values.executionMode === "ISOLATED_WORKTREE";
  // An executor's image brings its own agents.
  const inContainer = isolated && (values.executor || executors.byDefault) !== local;
  /** @param {keyof typeof blank} name */
  const field = (name) => ({ name, value: values[name], onInput: change });
  /** @param {string} value */
  const mode = (value) => ({ type: "radio", name: "executionMode", value, checked: values.executionMode === value, onInput: change });

  return html`<fieldset class="stack roomy" disabled=${disabled}>
    <label class="field">What should the agent do?
      <textarea class="input" ...${field("prompt")} rows="7" required ref=${prompt} placeholder="Say what is wrong or missing, and how you would know that it is done." />
    </label>
    <div class="fields pairs">
      <label class="field">Title<input class="input" ...${field("title")} autocomplete="off" placeholder="The prompt's first line" /></label>
      <label class="field">Scope<input class="input" ...${field("scope")} spellcheck=${false} placeholder="Anywhere, or such as src/, README.md" /></label>
      <label class="field">Agent
        <select class="input" ...${field("agentId")}>
          <option value="">${byDefault ? `Default (${byDefault.name})` : "Default"}</option>
          ${agents?.map(({ name, available, version = "" }) => html`<option value=${name} disabled=${!available && !inContainer}>
            ${name} ${inContainer ? "" : available ? version : "(not installed)"}
          </option>`)}
          ${values.agentId && !chosen && html`<option value=${values.agentId}>${values.agentId}</option>`}
        </select>
      </label>
      ${(chosen ? chosen.takesModel : values.model) && html`
        <label class="field">Model<input class="input" ...${field("model")} spellcheck=${false} placeholder="The agent's default" /></label>`}
      ${isolated
        ? html`<${ExecutorField} names=${executors.names} unchosen="Default (${executors.byDefault})" value=${values.executor} onInput=${change} />`
        : executors.byDefault !== local && html`<input type="hidden" name="executor" value=${local} />`}
    </div>
    ${!inContainer && agents?.every((agent) => !agent.available) && html`<p class="note warn">No coding agent is installed. Install one, such as Codex or Claude Code, or define your own in deckent.toml.</p>`}
    <fieldset>
      <legend>Where it works</legend>
      <div class="fields pairs">
        <label class="choice boxed"><input ...${mode("ISOLATED_WORKTREE")} />
          <span>Isolated worktree<small>On a branch of its own. Your files stay as they are.</small></span></label>
        <label class="choice boxed"><input ...${mode("CURRENT_WORKSPACE")} />
          <span>Current workspace<small>It edits your checkout, one task at a time.</small></span></label>
      </div>
    </fieldset>
  </fieldset>`;
}
