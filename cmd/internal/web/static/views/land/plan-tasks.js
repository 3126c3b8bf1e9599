// A plan's tasks: how each would land, with which commits, and what to know of it first.
import { sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";

/** @import { Cautions, Landing } from "./types.js" */

/** @type {Record<string, string>} */
const methods = { keep: "Its commits as they are", replay: "Its commits replayed", squash: "One commit", skip: "Nothing left to land" };

/** A message with more than a subject unfolds. @param {{message: string}} props */
function Commit({ message }) {
  const [subject, ...rest] = visible(message).split("\n");
  const body = rest.join("\n").trim();
  if (!body) return html`<li><code>${subject}</code></li>`;
  return html`<li><details><summary><code>${subject}</code></summary><pre class="code">${body}</pre></details></li>`;
}

/** @param {{projectId: string, landing: Landing, task: Landing["tasks"][number], cautions: Cautions, onLeave: () => void}} props */
function PlannedTask({ projectId, landing, task, cautions, onLeave }) {
  const { neverRead, debts = [], failures = [] } = cautions;
  const commits = landing.commits?.filter((commit) => commit.task === task.id) ?? [];
  const concerns = landing.concerns?.filter(({ id }) => id === task.id) ?? [];
  const isChanged = landing.unread?.some(({ id }) => id === task.id);
  /** @param {string} tone @param {string} label @param {string} text */
  const caution = (tone, label, text) => html`<p class="land-caution"><span class="badge ${tone}">${label}</span> <${Hint} text=${visible(text)} /></p>`;
  return html`<li class="stack tight" data-task=${task.id}>
    <p><code>${task.id}</code> <strong>${visible(task.title)}</strong></p>
    <div class="meta">
      <span>${methods[task.method]}</span>
      ${neverRead && html`<span class="badge">unread</span>`}
      ${task.wentBack && html`<span class="badge warn">as it was before it was stacked</span>`}
      ${isChanged && html`<span class="badge warn">changed since you read it</span>
        <a href="${link(projectId, "tasks", task.id, "review")}?since=last" onClick=${onLeave}>Read what is new</a>`}
    </div>
    ${commits.length > 0 && html`<ul class="land-commits" aria-label="Commits">${commits.map(({ message }) => html`<${Commit} message=${message} />`)}</ul>`}
    ${failures.map((reason) => caution("bad", "failed", sentence(reason)))}
    ${debts.map((debt) => caution("warn", "debt", sentence(debt)))}
    ${concerns.map(({ path, text }) => caution("warn", "concern", path ? `${path}: ${text}` : sentence(text)))}
  </li>`;
}

/** @param {{projectId: string, landing: Landing, cautions?: Cautions[], onLeave: () => void}} props */
export function PlannedTasks({ landing, cautions = [], ...rest }) {
  return html`<ol class="list land-tasks" tabindex="0" aria-label="Tasks to land">
    ${landing.tasks.map((task, i) => html`<${PlannedTask} key=${task.id} landing=${landing} task=${task} cautions=${cautions[i]} ...${rest} />`)}
  </ol>`;
}
