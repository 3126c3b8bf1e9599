// A task's pull request and its issue. All that a forge or a server has said is outside text.
import { sentence, visible, visibleLine, visiblePath } from "./format.js";
import { Ago, Panel } from "./parts.js";
import { html } from "./view.js";

/** @import { PullComment, PullRequest, Task } from "./types.js" */
/** @import { Children } from "./view.js" */

/** The label and the tone of each value of a pull request's state, CI and review. @type {Record<string, [string, string]>} */
const marks = {
  pushed: ["Pushed", ""], open: ["Open", "accent"], draft: ["Draft", ""], merged: ["Merged", "good"], closed: ["Closed", "bad"],
  pending: ["CI pending", "warn"], passed: ["CI passed", "good"], failed: ["CI failed", "bad"],
  approved: ["Approved", "good"], changes_requested: ["Changes requested", "warn"],
};

/** Only a web address becomes a link. @param {{url?: string, children: Children}} props */
function Outside({ url = "", children }) {
  if (!/^https?:\/\/\S+$/i.test(url)) return html`<span>${children}</span>`;
  return html`<a class="outside" href=${url} title=${visibleLine(url)} target="_blank" rel="noopener noreferrer">${children}</a>`;
}

/** @param {{pull: PullRequest}} props */
function PullLink({ pull: { number, url, remote } }) {
  return html`<${Outside} url=${url}>${number ? `Pull request #${number}` : `On ${visibleLine(remote)}`}<//>`;
}

/** @param {{pull: PullRequest}} props */
function AsOf({ pull: { syncedAt } }) {
  return syncedAt && html`<span>as of <${Ago} time=${syncedAt} /></span>`;
}

/** For a row whose standing already says how the pull request fares. @param {{task: Pick<Task, "pullRequest" | "issue">}} props */
export function ForgeLinks({ task: { pullRequest: pull, issue } }) {
  if (!pull && !issue) return null;
  return html`<span class="meta forge-links">
    ${pull && html`<${PullLink} pull=${pull} /><${AsOf} pull=${pull} />`}
    ${issue && html`<${Outside} url=${issue.url}>Issue #${issue.number}<//>`}
  </span>`;
}

/** @param {{pull: PullRequest}} props */
function Marks({ pull: { state, draft, ci = "", review = "" } }) {
  const values = state === "open" ? [draft ? "draft" : state, ci, review] : [state];
  return values.filter((value) => Object.hasOwn(marks, value)).map((value) => html`<span class="badge ${marks[value][1]}">${marks[value][0]}</span>`);
}

/** @param {{comment: PullComment}} props */
function Unsent({ comment: { author, text, path, line, url } }) {
  return html`<li>
    <div class="meta">
      <${Outside} url=${url}>${visibleLine(author)}<//>
      ${path && html`<code>${visiblePath(path)}${line ? `:${line}` : ""}</code>`}
    </div>
    <blockquote class="prose brief" tabindex="0">${visible(text.replaceAll("\r\n", "\n"))}</blockquote>
  </li>`;
}

/** @param {{task: Task}} props */
export function PullPanel({ task: { pullRequest: pull, needs } }) {
  if (!pull) return null;
  return html`<${Panel} title="Pull request">
    <div class="stack padded">
      <div class="meta">
        <${PullLink} pull=${pull} /><${Marks} pull=${pull} />
        <span><code>${visibleLine(pull.branch)}</code> into <code>${visibleLine(pull.base)}</code></span>
        <${AsOf} pull=${pull} />
      </div>
      ${needs === "pull" && pull.waiting && html`<p class="note warn prose">${sentence(visible(pull.waiting))}</p>`}
      ${pull.unsent && html`
        <p><strong>Not sent to the agent.</strong> <span class="muted">These are by people without write access, and anyone can write one.</span></p>
        <ul class="unsent">${pull.unsent.map((comment) => html`<${Unsent} comment=${comment} />`)}</ul>`}
    </div>
  <//>`;
}

/** @param {{issue: NonNullable<Task["issue"]>}} props */
export function IssueLink({ issue: { repository, number, url, author } }) {
  return html`<${Outside} url=${url}>${visibleLine(repository)}#${number}<//>, opened by ${visibleLine(author)}`;
}
