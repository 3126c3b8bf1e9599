// What there is to read of one task. Like a terminal's briefing, it is silent about what went well.
import { useResource } from "../../lib/api.js";
import { ForgeLinks, PullPanel } from "../../lib/forge.js";
import { sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { link } from "../../lib/links.js";
import { Loading } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { Account } from "../review/account.js";
import { Choice } from "../review/choice.js";
import { cardHeight } from "../review/file.js";
import { Work } from "../review/work.js";
import { Verdict } from "../tasks/verdict.js";

/** @import { Task } from "../../lib/types.js" */
/** @import { Review } from "../review/types.js" */
/** @import { Entry } from "./types.js" */

const accountHeight = 160; // pixels

/** How tall a task's body is likely to be. @param {Review} [review] */
export const guessHeight = (review) => (review?.files ?? []).reduce((sum, file) => sum + cardHeight(file, true), accountHeight);

/** Whether the verdict has more to say than that the work passed. @param {Task} task */
function hasDoubts({ evidence, stale }) {
  const isUnproved = evidence?.proof && evidence.proof !== "fails_without_change";
  return Boolean(stale || evidence?.reasons?.length || isUnproved);
}

/** @param {{entry: Entry}} props */
function Remarks({ entry: { changed, leftOut, now: { task, obstacle, excepted, fittedTo } } }) {
  /** @param {string | false | undefined} text @param {string} tone */
  const say = (text, tone) => text && html`<p class="note ${tone}"><span><${Hint} text=${sentence(visible(text))} /></span></p>`;
  const verdictSaysWhy = task.evidence?.reasons?.includes(task.why ?? "");
  return html`
    ${say(task.standing !== "passed" && !verdictSaysWhy && task.why, task.standing === "failed" ? "bad" : "")}
    ${say(task.advice, "")}
    ${say(obstacle, "warn")}
    ${say(!changed && !leftOut && excepted, "warn")}
    ${say(fittedTo && `its work was fitted to that of ${fittedTo.join(", ")}`, "accent")}`;
}

/**
 * The work that is new since the task was last read.
 * @param {{projectId: string, review: Review, active: boolean}} props
 */
function NewWork({ projectId, review, active }) {
  /** @type {import("../../lib/api.js").Resource<Review>} */
  const { data, error } = useResource(`/api/tasks/${review.task.id}/review?since=last`, projectId, { live: false });
  if (!data && !error) return html`<div aria-busy="true"><${Loading} /></div>`;
  // That answer is about the task as it is by now, which may not be what the page shows.
  const isSame = data?.tree === review.tree && data.account === review.account;
  return html`
    <p class="muted">${isSame ? "This is only what has changed since you read it." : "What is new cannot be told apart, so this is all of the work."}</p>
    <${Work} projectId=${projectId} review=${isSame ? data : review} active=${active} />`;
}

/** @param {{projectId: string, entry: Entry, current: boolean}} props */
export function TaskBody({ projectId, entry, current }) {
  const { id, now, review, changed } = entry;
  const { task } = review ?? now;
  const [range, setRange] = useState("last");
  const offersNew = review && now.partlyRead && !changed;
  const onlyNew = offersNew && range === "last";
  /** A concern's link scrolls to its file by itself, if that is here. @param {MouseEvent & {target: Element}} event */
  const stayOnPage = (event) => {
    if (!onlyNew && event.target.closest(".rv-concerns a.mono")) event.preventDefault();
  };
  return html`<div class="stack br-body" onClick=${stayOnPage}>
    <p class="meta">
      ${task.standing === "passed" && task.why && html`<span>${sentence(visible(task.why))}</span>`}
      ${task.agent && html`<span>by ${task.agent}</span>`}
      <a href=${link(projectId, "tasks", id)}>The task and its activity</a>
      ${review && html`<a href=${link(projectId, "tasks", id, "review")}>Its own review</a>`}
      <${ForgeLinks} task=${{ issue: task.issue }} />
    </p>
    <${Remarks} entry=${entry} />
    <${PullPanel} task=${now.task} />
    ${review && html`<${Account} review=${review} withCommits />`}
    ${hasDoubts(task) && html`<${Verdict} projectId=${projectId} task=${task} />`}
    ${offersNew && html`<div><${Choice} label="Range" value=${range} options=${{ "": "All changes", last: "Since last look" }} onChange=${setRange} /></div>`}
    ${review && html`<${onlyNew ? NewWork : Work} key=${review.tree + review.account} projectId=${projectId} review=${review} active=${current} />`}
  </div>`;
}
