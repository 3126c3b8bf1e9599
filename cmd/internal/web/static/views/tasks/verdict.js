// A task's verdict, and the evidence for it.
import { duration, plain, sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { Ago, Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { useTaskActions } from "./actions.js";

/** @import { Check, Task } from "../../lib/types.js" */

/** @param {{check: Check}} props */
function CheckItem({ check }) {
  const notes = [!check.passed && check.ending, check.flaky && "passed only on a retry", check.failsOnBase && "fails without this work too"];
  return html`<li class="step" data-passed=${check.passed}>
    <span class="mark ${check.flaky ? "warn" : check.passed ? "good" : "bad"}" role="img" aria-label=${check.passed ? "Passed" : "Failed"}>
      <${Icon} name=${check.passed ? "check" : "cross"} />
    </span>
    <div class="stack tight">
      <p><strong>${check.name}</strong> <code class="muted">${check.command}</code></p>
      ${notes.some(Boolean) && html`<small>${sentence(notes.filter(Boolean).join("; "))}</small>`}
      ${check.output && html`<details open=${!check.passed}><summary>Output</summary><pre class="code" tabindex="0">${plain(check.output)}</pre></details>`}
    </div>
    <time>${check.cached ? "cached" : duration(check.durationMs)}</time>
  </li>`;
}

/** @param {{projectId: string, task: Task, empty?: import("../../lib/view.js").Children}} props empty is shown while there is nothing to judge */
export function Verdict({ projectId, task, empty }) {
  const { buttons, outcome } = useTaskActions(projectId, task, ["verify"]);
  const { evidence } = task;
  if (!evidence && !(buttons.length && task.size.files)) return empty;
  return html`<${Panel} title="Verdict" tools=${buttons}>
    <div class="stack padded">
      ${outcome}
      ${task.stale && html`<p class="note warn">The work, or what it depends on, has changed since this verdict.</p>`}
      ${evidence?.reasons?.map((reason) => html`<p class="prose">${sentence(reason)}</p>`)}
      ${evidence?.checks?.length
        ? html`<ul class="steps">${evidence.checks.map((check) => html`<${CheckItem} key=${check.name} check=${check} />`)}</ul>`
        : html`<p class="muted">${evidence ? "No checks ran. They are set under [checks] in deckent.toml." : "This work has not been judged."}</p>`}
      ${evidence && html`<small>Judged <${Ago} time=${evidence.judgedAt} />${evidence.coverage !== undefined && `, with ${evidence.coverage.toFixed(1)}% coverage`}</small>`}
    </div>
  <//>`;
}
