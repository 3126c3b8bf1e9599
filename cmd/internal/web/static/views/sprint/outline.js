// The panels beside the editor of DIRECTIVES.md.
import { ExecutorField, useExecutors } from "../../lib/executors.js";
import { sentence } from "../../lib/format.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @import { OutlineItem } from "./types.js" */

export const tones = { task: "", warning: "warn", error: "bad" };

/** @param {{title: string, items: OutlineItem[], goTo: (line: number) => void}} props */
export function Outline({ title, items, goTo }) {
  if (items.length === 0) return null;
  return html`<${Panel} title=${title} count=${items.length} tools=${html`<small>As last saved</small>`}>
    <div class="sp-outline" role="status">${items.map(({ kind, line, text }) => html`<button type="button" onClick=${() => goTo(line)}>
      <span class="badge ${tones[kind]}">${line ? `Line ${line}` : "File"}</span>
      <span>${kind === "task" ? text : sentence(text)}${kind === "error" && html`<small>Stops the planning</small>`}</span>
    </button>`)}</div>
  <//>`;
}

export function Help() {
  return html`<${Panel} title="How to write them"><div class="sp-notes sp-help padded muted">
    <p>Give each task a heading such as <code>## Task 1: Title</code>, or describe a goal for an agent to plan.</p>
    <p>Under a heading, you may add <code>- Scope:</code>, <code>- Files:</code> and <code>- Depends on:</code>.</p>
    <p>Saving lists the tasks and any problems.</p>
  </div><//>`;
}

/** @param {{projectId: string}} props */
export function PlanningChoices({ projectId }) {
  const { names } = useExecutors(projectId);
  return html`<${Panel} title="Planning"><div class="stack padded">
    <label class="field">Who plans<select class="input" name="mode">
      <option value="">As the settings say</option>
      <option value="structured">Nobody: the tasks as written</option>
      <option value="ai">An agent</option>
      <option value="auto">An agent, if there are no headings</option>
    </select></label>
    <${ExecutorField} names=${names} unchosen="As the directives and the settings say" />
    <label class="choice"><input type="checkbox" name="asDraft" /><span>Plan as a draft<small>No task can run until you confirm or start the plan.</small></span></label>
  </div><//>`;
}
