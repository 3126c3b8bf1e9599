// An agent's request for an approval or an answer.
import { post, submit, useAction } from "../../lib/api.js";
import { visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { ErrorNote } from "../../lib/parts.js";
import { withheldFor, WithheldNotes } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";

/** @import { Request, Task } from "../../lib/types.js" */

/** @param {{field: NonNullable<Request["questions"]>[number]}} props */
function Question({ field }) {
  const [answer, setAnswer] = useState("");
  return html`<div class="stack tight">
    <label class="field">
      <span class="prose">${field.text}</span>
      <input class="input" name=${field.id} type=${field.secret ? "password" : "text"} required autocomplete="off" placeholder="Your answer"
        value=${answer} onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setAnswer(target.value)} />
    </label>
    <div class="row">
      ${field.options?.map((option) => html`
        <button type="button" class="button small option" aria-pressed=${option === answer} onClick=${() => setAnswer(option)}>${option}</button>`)}
    </div>
  </div>`;
}

/** @param {{projectId: string, task: Task, request: Request}} props */
export function RequestForm({ projectId, task, request }) {
  const { busy, error, run } = useAction();
  /** @param {string} action @param {Record<string, string>} [answers] */
  const reply = (action, answers) => run(() => post(`/api/tasks/${request.taskId}/human-input`, projectId, { requestId: request.id, action, answers }));
  // The second half of a double click could land on the next request, unread.
  const decide = (/** @type {string} */ action) => (/** @type {MouseEvent} */ event) => event.detail > 1 || reply(action);

  if (request.kind === "question") {
    return html`<form class="stack request" onSubmit=${submit((answers) => reply("TEXT", answers))}>
      ${request.questions?.map((field) => html`<${Question} key=${field.id} field=${field} />`)}
      <${ErrorNote} error=${error} />
      <${WithheldNotes} withheld=${withheldFor(task, "answer")} />
      <div class="row">${task.actions.includes("answer") && html`<button class="button primary" aria-disabled=${busy}>Send answer</button>`}</div>
    </form>`;
  }
  return html`<div class="stack request">
    ${request.reason && html`<p class="prose">${request.reason}</p>`}
    <pre class="code whole">${visible(request.command ?? request.paths?.join("\n") ?? request.summary)}</pre>
    ${request.dir && html`<small>In <code>${visible(request.dir)}</code></small>`}
    ${!request.command && request.paths && html`<small>The agent wants to write these files.</small>`}
    <${ErrorNote} error=${error} />
    <${WithheldNotes} withheld=${withheldFor(task, "approve")} />
    <div class="row">
      ${task.actions.includes("approve") && html`<button class="button primary" aria-disabled=${busy} onClick=${decide("APPROVE")}><${Icon} name="check" />Approve</button>`}
      ${task.actions.includes("reject") && html`<button class="button" aria-disabled=${busy} onClick=${decide("REJECT")}><${Icon} name="cross" />Reject</button>`}
    </div>
  </div>`;
}
