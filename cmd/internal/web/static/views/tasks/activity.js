// What an agent did, step by step.
import { plain, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { Icon } from "../../lib/icons.js";
import { Panel } from "../../lib/parts.js";
import { html, useMemo, useState } from "../../lib/view.js";
import { Decision } from "./decisions.js";
import { Edits } from "./edits.js";
import { stepsOf } from "./steps.js";

/** @import { RunEvent } from "../../lib/types.js" */
/** @import { Children } from "../../lib/view.js" */
/** @import { Step } from "./steps.js" */

const recent = 40;

/** @type {Record<string, [label: string, tone: string]>} */
const statuses = {
  started: ["running", "accent live"],
  pending: ["waiting", "warn"],
  passed: ["", "good"],
  failed: ["failed", "bad"],
  rejected: ["rejected", "warn"],
  approved: ["approved", "good"],
  "auto-approved": ["auto-approved", ""],
  answered: ["answered", "good"],
  replied: ["replied", ""],
  withdrawn: ["withdrawn", ""],
  warning: ["", "warn"],
  error: ["", "bad"],
};

/** @param {{event: RunEvent, step: Step, over: boolean}} props */
function StepItem({ event, step: { icon, label, text, quote, code, output, request, edits, status = "" }, over }) {
  const unfinished = over && { started: "cut short", pending: "unanswered" }[status];
  const [word, tone] = unfinished ? [unfinished, ""] : (statuses[status] ?? ["", ""]);
  return html`<li class="step">
    <span class="mark ${tone}"><${Icon} name=${icon} /></span>
    <div class="stack tight">
      ${(label || code) && html`<p>${label} ${code && html`<code>${visible(code)}</code>`} ${word && html`<span class="badge ${tone}">${word}</span>`}</p>`}
      ${text && html`<p class="prose">${status === "warning" ? html`<${Hint} text=${plain(text)} />` : plain(text)}</p>`}
      ${quote && html`<blockquote class="prose">${plain(quote)}</blockquote>`}
      ${request && html`<${Decision} request=${request} />`}
      ${edits && status !== "pending" && html`<details><summary>What it asked to write</summary><${Edits} edits=${edits} /></details>`}
      ${output && html`<details><summary>Output</summary><pre class="code" tabindex="0">${plain(output)}</pre></details>`}
    </div>
    <time datetime=${event.occurredAt}>${new Date(event.occurredAt).toLocaleTimeString([], { hourCycle: "h23" })}</time>
  </li>`;
}

/** @param {{events?: RunEvent[], over: boolean, tools: Children, children?: Children}} props its children are items above the steps */
export function Activity({ events, over, tools, children }) {
  const steps = useMemo(() => stepsOf(events ?? []), [events]);
  const [all, setAll] = useState(false);
  const hidden = all ? 0 : Math.max(steps.length - recent, 0);
  return html`<${Panel} title="Activity" tools=${tools}>
    <ol class="steps" role="log">
      ${children}
      ${hidden > 0 && html`<li><button class="button small" onClick=${() => setAll(true)}>Show ${hidden} earlier</button></li>`}
      ${steps.slice(hidden).map(({ event, step }) => html`<${StepItem} key=${event.sequence} event=${event} step=${step} over=${over} />`)}
      ${steps.length === 0 && html`<li class="muted">${events ? "Nothing has happened yet." : "Loading…"}</li>`}
    </ol>
  <//>`;
}
