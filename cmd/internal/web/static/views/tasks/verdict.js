// A task's verdict, and the evidence for it.
import { duration, plain, sentence, visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { Ago, Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { useTaskActions } from "./actions.js";
import { doubtsAbout, Opinion, Proof, Remark } from "./remarks.js";

/** @import { Check, Task, TestEdits } from "../../lib/types.js" */
/** @import { Children } from "../../lib/view.js" */

/** @param {{check: Check}} props */
export function CheckItem({ check }) {
  const notes = [!check.passed && check.ending, check.flaky && "passed only on a retry", check.failsOnBase && "fails without this work too"];
  return html`<li class="step" data-passed=${check.passed}>
    <span class="mark ${check.flaky ? "warn" : check.passed ? "good" : "bad"}" role="img" aria-label=${check.passed ? "Passed" : "Failed"}>
      <${Icon} name=${check.passed ? "check" : "cross"} />
    </span>
    <div class="stack tight">
      <p><strong>${check.name}</strong> <code class="muted">${check.command}</code></p>
      ${notes.some(Boolean) && html`<small>${sentence(notes.filter(Boolean).join("; "))}</small>`}
      ${check.output && html`<details open=${!check.passed}><summary>Output</summary><pre class="code" tabindex="0">${plain(check.output)}</pre></details>`}
      ${check.outputFile && html`<small>The whole output is in <code>${visible(check.outputFile)}</code></small>`}
    </div>
    <time>${check.cached ? "cached" : duration(check.durationMs)}</time>
  </li>`;
}

/** The checks that fail with the base's tests. The verdict's reasons name the files. @param {{edits: TestEdits}} props */
function FailuresWithBaseTests({ edits }) {
  const failed = (edits.checks ?? []).filter((check) => !check.passed);
  return html`<div class="stack base-tests">
    <h3>With the base's tests and their settings, it fails</h3>
    <ul class="steps">${failed.map((check) => html`<${CheckItem} key=${check.name} check=${check} />`)}</ul>
  </div>`;
}

/** @param {{task: Task}} props */
function WhyStale({ task }) {
  const say = (/** @type {string} */ text) => html`<p class="note warn">${text}</p>`;
  return html`
    ${task.edited && say("The work has changed since this verdict.")}
    ${task.checksChanged && say("The checks have changed since this verdict.")}
    ${task.staleOn && say(`It builds on ${task.staleOn.join(", ")}, which changed since.`)}`;
}

/** @param {{projectId: string, task: Task, empty?: Children, children?: Children}} props empty is shown while there is nothing to judge */
export function Verdict({ projectId, task, empty, children }) {
  const { buttons, outcome } = useTaskActions(projectId, task, ["verify"]);
  const { evidence } = task;
  if (!evidence && !(buttons.length && task.size.files)) return empty;
  const edits = evidence?.testEdits;
  return html`<${Panel} title="Verdict" tools=${buttons}>
    <div class="stack padded">
      ${outcome}
      <${WhyStale} task=${task} />
      ${evidence?.reasons?.map((reason) => html`<p class="prose">${sentence(reason)}</p>`)}
      ${evidence?.checks?.length
        ? html`<ul class="steps">${evidence.checks.map((check) => html`<${CheckItem} key=${check.name} check=${check} />`)}</ul>`
        : html`<p class="muted">${sentence(task.whyNoChecks ?? "this work has not been judged")}.</p>`}
      ${edits && !edits.passed && html`<${FailuresWithBaseTests} edits=${edits} />`}
      <ul class="steps">
        ${edits?.passed && html`<${Remark} tone="good">It also passes with the base's tests and their settings.<//>`}
        <${Proof} proof=${evidence?.proof} />
        <${Opinion} projectId=${projectId} task=${task} />
        ${doubtsAbout(evidence).map((doubt) => html`<${Remark} tone="warn">${doubt}<//>`)}
      </ul>
      ${children}
      ${evidence && html`<small>Judged <${Ago} time=${evidence.judgedAt} />${evidence.image && ` in the image ${evidence.image}`}${evidence.coverage !== undefined && `, with ${evidence.coverage.toFixed(1)}% coverage`}</small>`}
    </div>
  <//>`;
}
