// An agent's request for an approval or an answer.
import { post, submit, useAction } from "../../lib/api.js";
import { useDraft } from "../../lib/drafts.js";
import { visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { ErrorNote } from "../../lib/parts.js";
import { withheldFor, WithheldNotes } from "../../lib/standing.js";
import { html } from "../../lib/view.js";
import { Edits } from "./edits.js";
import { Question, useAnswers } from "./question.js";

/** @import { Request, Task } from "../../lib/types.js" */
/** @typedef {{projectId: string, task: Task, request: Request}} Props */

/** @param {{request: Request}} props */
function Terms({ request }) {
  return html`
    ${request.leavesSandbox && html`<small><strong>This would run outside the agent's sandbox.</strong></small>`}
    ${request.alwaysAsk && html`<small>The agent leaves this to a person each time.</small>`}
    ${request.expiresAt && html`<small>Waits until <time datetime=${request.expiresAt}>${new Date(request.expiresAt).toLocaleString()}</time></small>`}`;
}

/** @param {string} projectId @param {Request} request @param {{action: string, answers?: Record<string, string>, reason?: string}} decision */
const decide = (projectId, request, decision) => post(`/api/tasks/${request.taskId}/human-input`, projectId, { requestId: request.id, ...decision });

/** @param {Props} props */
function QuestionForm({ projectId, task, request }) {
  const { busy, error, run } = useAction();
  const { answers, setAnswer, forget } = useAnswers(`${projectId} ${request.id} answers`);
  const send = submit((given) => run(() => decide(projectId, request, { action: "TEXT", answers: given }).then(forget)));
  return html`<form class="stack request" onSubmit=${send}>
    ${request.questions?.map((field) => html`
      <${Question} key=${field.id} field=${field} answer=${answers.get(field.id)} onAnswer=${(/** @type {string} */ answer) => setAnswer(field, answer)} />`)}
    <${Terms} request=${request} />
    <${ErrorNote} error=${error} />
    <${WithheldNotes} withheld=${withheldFor(task, "answer")} />
    <div class="row">${task.actions.includes("answer") && html`<button class="button primary" aria-disabled=${busy}>Send answer</button>`}</div>
  </form>`;
}

/** All that an approval would allow. @param {{request: Request}} props */
function Subject({ request: { command, dir, paths, edits, summary } }) {
  const onlyFiles = !command && paths;
  const isMasked = [summary, ...(edits ?? []).map(({ diff }) => diff)].some((text) => text.includes("[REDACTED]"));
  return html`
    <pre class="code whole">${visible(command ?? paths?.join("\n") ?? summary)}</pre>
    ${dir && html`<small>In <code>${visible(dir)}</code></small>`}
    ${edits && html`<${Edits} edits=${edits} />`}
    ${isMasked && html`<small>[REDACTED] hides what looks like a secret, which may be several lines. An approval allows that text too.</small>`}
    ${onlyFiles && !edits && html`<small>The agent wants to write these files, and has not said what it would write.</small>`}`;
}

/** @param {Props} props */
function ApprovalForm({ projectId, task, request }) {
  const { busy, error, run } = useAction();
  const [why, write] = useDraft(`${projectId} ${request.id} why not`);
  const forget = () => write("");
  const approve = () => run(() => decide(projectId, request, { action: "APPROVE" }).then(forget));
  const reject = () => run(() => decide(projectId, request, { action: "REJECT", reason: why }).then(forget));
  return html`<div class="stack request">
    ${request.reason && html`<p class="prose">${visible(request.reason)}</p>`}
    <${Subject} request=${request} />
    <${Terms} request=${request} />
    ${task.actions.includes("reject") && html`<form class="stack" onSubmit=${submit(() => why.trim() && reject())}>
      <input class="input" aria-label="Why not" placeholder="If you reject it, say why (optional)" autocomplete="off"
        value=${why} onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => write(target.value)} />
    </form>`}
    <${ErrorNote} error=${error} />
    <${WithheldNotes} withheld=${withheldFor(task, "approve")} />
    <div class="row">
      ${task.actions.includes("approve") && html`<button class="button primary" aria-disabled=${busy} onClick=${approve}><${Icon} name="check" />Approve</button>`}
      ${task.actions.includes("reject") && html`<button class="button" aria-disabled=${busy} onClick=${reject}><${Icon} name="cross" />Reject</button>`}
    </div>
  </div>`;
}

/** @param {Props} props */
export function RequestForm(props) {
  return html`<${props.request.kind === "question" ? QuestionForm : ApprovalForm} key=${props.request.id} ...${props} />`;
}
