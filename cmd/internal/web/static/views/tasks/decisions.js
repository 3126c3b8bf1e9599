// What became of an agent's requests, and who decided.
import { plain, sentence, visible } from "../../lib/format.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @import { Request } from "../../lib/types.js" */

/** @type {Record<string, string>} */
const deciders = {
  "user": "by you",
  "policy": "automatically, by the approval rules",
  "auto-approve": "automatically, since this run approves everything",
  "timeout": "automatically, since nobody answered in time",
  "unattended": "automatically, by the sandbox's rules",
};

/** One word: "approved", "rejected" or "answered", or else the request's status. @param {Request} request */
export function outcomeOf({ status, kind, reply }) {
  if (status !== "delivered") return status;
  return kind === "question" ? "answered" : reply?.approved ? "approved" : "rejected";
}

/** Whether a decision was made without the user. @param {Request} request */
export const isAutomatic = ({ by }) => Boolean(by) && by !== "user";

/** Who decided, with their answers or their reason. @param {{request: Request}} props */
export function Decision({ request }) {
  const { status, by = "", reply } = request;
  if (status !== "delivered") return null;
  const fields = request.questions ?? [];
  return html`<div class="stack tight decision">
    <small>${sentence(outcomeOf(request))} ${deciders[by]}</small>
    ${reply?.reason && html`<blockquote class="prose">${plain(reply.reason)}</blockquote>`}
    ${fields.map(({ id, text, secret }) => html`<blockquote key=${id} class="prose">
      ${fields.length > 1 && html`<small>${plain(text)}</small>`}
      ${secret ? html`<span class="muted">The answer is secret, and was not kept.</span>` : plain(reply?.answers?.[id] ?? "")}
    </blockquote>`)}
  </div>`;
}

/** The requests of all of a task's runs that no longer wait. @param {{requests: Request[]}} props */
export function PastRequests({ requests }) {
  const past = requests.filter(({ status }) => status !== "pending");
  if (past.length === 0) return null;
  return html`<${Panel} title="Past requests" count=${past.length}>
    <ul class="list brief" tabindex="0">${past.map((request) => html`<li key=${request.id} class="stack tight">
      <code class="clamp">${visible(request.summary)}</code>
      <${Decision} request=${request} />
      ${request.status !== "delivered" && html`<small>${request.status === "failed" ? "Failed: no reply was delivered" : sentence(request.status)}</small>`}
    </li>`)}</ul>
  <//>`;
}
