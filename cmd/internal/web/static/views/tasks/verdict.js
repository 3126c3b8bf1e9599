// A task's verdict, and the evidence for it.
import { post, useAction } from "../../lib/api.js";
import { duration, plain, sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { Ago, ErrorNote, VerdictBadge } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { finished } from "./actions.js";
import { Panel } from "./shared.js";

/** @import { Check, Task } from "../../lib/types.js" */

/** @param {{check: Check}} props */
function CheckItem({ check }) {
  const notes = [!check.passed && check.ending, check.flaky && "passed only on a retry", check.failsOnBase && "fails without this work too"];
  return html`<li class="step">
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

/** @param {{projectId: string, task: Task}} props */
export function Verdict({ projectId, task }) {
  const { busy, error, run } = useAction();
  const { evidence } = task;
  const canVerify = finished(task) && task.path;
  if (!evidence && !(canVerify && task.size.files)) return null;

  const verify = () => run(() => post(`/api/tasks/${task.id}/verify`, projectId));
  const tools = html`<${VerdictBadge} task=${task} />
    ${canVerify && html`<button class="button small" aria-disabled=${busy} onClick=${verify}>${busy ? "Checking…" : "Run checks"}</button>`}`;
  return html`<${Panel} title="Verdict" tools=${tools}>
    <div class="stack padded">
      <${ErrorNote} error=${error} />
      ${task.stale && html`<p class="note warn">The work, or what it depends on, has changed since this verdict.</p>`}
      ${evidence?.reasons?.map((reason) => html`<p class="prose">${sentence(reason)}</p>`)}
      ${evidence?.checks?.length
        ? html`<ul class="steps">${evidence.checks.map((check) => html`<${CheckItem} key=${check.name} check=${check} />`)}</ul>`
        : html`<p class="muted">${evidence ? "No checks ran. They are set under [checks] in deckent.toml." : "This work has not been judged."}</p>`}
      ${evidence && html`<small>Judged <${Ago} time=${evidence.judgedAt} />${evidence.coverage !== undefined && `, with ${evidence.coverage.toFixed(1)}% coverage`}</small>`}
    </div>
  <//>`;
}
