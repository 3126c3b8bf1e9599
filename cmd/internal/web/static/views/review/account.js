// What was asked, and all that the worker has written beside its files. A look at the work covers these too.
import { visible } from "../../lib/format.js";
import { html } from "../../lib/view.js";

/** @import { Review } from "./types.js" */
/** @typedef {[label: string, text?: string, tone?: string]} Part */

/** @param {string} text */
const wordsOf = (text) => text.trim().split(/\s+/).join(" ");

/** A body that only repeats the summary or the notes is named instead. @param {Review["task"]} task */
function commitMessageOf({ commitMessage = "", summary = "", notes = "" }) {
  const [subject, ...paragraphs] = commitMessage.split("\n\n");
  const body = wordsOf(paragraphs.join(" "));
  if (body && body === wordsOf(summary)) return `${subject} (and the summary)`;
  if (body && body === wordsOf(notes)) return `${subject} (and the notes)`;
  return commitMessage;
}

/** @param {Review} review @returns {Part[]} */
function partsOf({ task, accounts }) {
  /** @type {(label: string, field: "summary" | "notes") => Part[]} */
  const said = (label, field) => accounts.map((account) => [account.after ? `${label} after a ${account.after}` : label, account[field]]);
  /** @type {Part[]} */
  const assumptions = (task.assumptions ?? []).map((text) => ["Assumption", text, "warn"]);
  return [
    ["Asked", task.description.trim() === task.title.trim() ? "" : task.description],
    ...said("The agent's summary", "summary"),
    ...said("The worker's notes", "notes"),
    ...assumptions,
    [task.dirty ? "Commit message" : "Commit message, if squashed", commitMessageOf(task)],
  ];
}

/** @param {{review: Review, withCommits?: boolean}} props withCommits adds the messages of the task's own commits */
export function Account({ review, withCommits }) {
  /** @type {Part[]} */
  const commits = review.commits.map(({ sha, subject, body = "" }) => [`Commit ${sha.slice(0, 8)}`, `${subject}\n${body}`]);
  const parts = [...partsOf(review), ...(withCommits ? commits : [])].filter(([, text]) => text?.trim());
  if (parts.length === 0) return null;
  return html`<dl class="rv-account">
    ${parts.map(([label, text = "", tone]) => html`<div class=${tone}>
      <dt>${label}</dt><dd class="prose">${visible(text.replaceAll("\r\n", "\n").trim())}</dd>
    </div>`)}
  </dl>`;
}
