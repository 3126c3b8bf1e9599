import { useAction, useResource } from "../../lib/api.js";
import { ForgeLinks, PullPanel } from "../../lib/forge.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { DiffSize, Empty, ErrorNote, Loading, PageHeader } from "../../lib/parts.js";
import { atWork, StandingBadge, WithheldNotes } from "../../lib/standing.js";
import { html, useRef } from "../../lib/view.js";
import { LandPanel } from "../land/panel.js";
import { useTaskActions } from "../tasks/actions.js";
import { Verdict } from "../tasks/verdict.js";
import { Account } from "./account.js";
import { FindingsElsewhere } from "./cards.js";
import { Choice } from "./choice.js";
import { useComments } from "./comments.js";
import { CommentsTab } from "./comments-tab.js";
import { Commits, Warnings } from "./evidence.js";
import { FilesTab } from "./files-tab.js";
import { HeldNote } from "./held.js";
import { lookAt, markSeen, useChangedSinceOpened } from "./look.js";
import { useSend } from "./send.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */
/** @import { Review } from "./types.js" */
/** @typedef {{projectId: string, taskId: string, projects: ProjectOverview[], tab?: string, since?: string, file?: string}} Props */

/** @param {{projectId: string, task: Task, retried?: boolean}} props */
function Header({ projectId, task, retried }) {
  const needsChecks = task.edited || task.checksChanged;
  const { buttons, outcome } = useTaskActions(projectId, task, [...(needsChecks ? ["verify"] : []), "ready", "restore"]);
  const taskLink = link(projectId, "tasks", task.id);
  const withheld = task.withheld?.filter(({ code, actions }) => code !== "forbidden" && actions.some((action) => action !== "land"));
  return html`<${PageHeader} title=${task.title || task.id} detail=${html`
      <a class="mono" href=${taskLink} title="The task and its activity">${task.id}</a>
      <${StandingBadge} of=${task} /><${DiffSize} size=${task.size} />
      <${ForgeLinks} task=${{ issue: task.issue }} />
      ${task.agent && html`<span>by ${task.agent}</span>`}
      ${task.target && !task.here && html`<span>for <code>${task.target.replace(/^refs\/(heads|remotes)\//, "")}</code></span>`}`}>
      ${(task.rivalry || task.retryOf || retried) && html`<a class="button" href="${taskLink}/compare">Compare attempts</a>`}
      ${buttons}
    <//>
    ${outcome}
    <${WithheldNotes} withheld=${withheld} />`;
}

/** @param {{review: Review, taskLink: string}} props */
function NoFiles({ review, taskLink }) {
  if (review.sinceLast) {
    return html`<${Empty} icon="check" title=${review.task.unread ? "No file has changed since your last look" : "Nothing has changed since your last look"}>
      <p>${review.task.unread ? "The agent's account or a commit's message has." : "Whatever changes next will show here."}</p>
      <a class="button" href="${taskLink}/review">See all changes</a>
    <//>`;
  }
  return html`<${Empty} icon="file" title=${atWork(review.task) ? "Nothing has changed yet" : "This task has changed nothing"}>
    <p>Every edit in its worktree shows here, committed or not.</p><a class="button" href=${taskLink}>See the task</a>
  <//>`;
}

/** @param {Props & {review: Review, loading: boolean, error?: Error}} props loading is true while the review is of the other range */
function Page({ projectId, projects, tab: wanted = "", since, file, review, loading, error }) {
  const { task, files, commits } = review;
  const comments = useComments(projectId, task.id);
  const changed = useChangedSinceOpened(review, comments);
  const send = useSend(projectId, review, comments, changed);
  const action = useAction();
  const taskLink = link(projectId, "tasks", task.id);
  const retried = projects.find(({ id }) => id === projectId)?.tasks.some((other) => other.retryOf === task.id);

  /** @param {Record<string, string | undefined>} changes */
  const address = (changes) => {
    const query = new URLSearchParams(Object.entries({ since, ...changes }).flatMap(([name, value]) => (value ? [[name, value]] : [])));
    return `${taskLink}/review${query.size ? `?${query}` : ""}`;
  };

  const look = lookAt(review, comments);
  const isHeld = look.tree !== review.tree;
  const finishLooking = async () => {
    await markSeen(projectId, task.id, look);
    location.hash = address({ since: "last" });
  };
  // The toolbar stays in sight, and the note above it does not.
  const done = html`${changed && html`<span class="badge warn">Changed while open</span>`}
    <button class="button small" disabled=${isHeld} onClick=${() => action.run(finishLooking)}
      title=${isHeld ? "First add or cancel the comment on a diff that has changed" : "From now on, “Since last look” starts here"}>
      <${Icon} name="check" />Done looking
    </button>`;

  const diffs = () => html`<${FindingsElsewhere} comments=${comments} files=${files} />
    <${FilesTab} projectId=${projectId} review=${review} comments=${comments} start=${file} done=${(files.length > 0 || task.unread) && done} send=${send.button}
      onPick=${(/** @type {string} */ path) => history.replaceState(null, "", address({ file: path }))}
      range=${html`<${Choice} label="Range" value=${since ? "last" : ""} options=${{ "": "All changes", last: "Since last look" }}
        onChange=${(/** @type {string} */ value) => location.assign(address({ since: value }))} />`}
      empty=${html`<${NoFiles} review=${review} taskLink=${taskLink} />`} />`;
  const verdict = () => html`<${Verdict} projectId=${projectId} task=${task}
    empty=${html`<${Empty} icon="check" title="No checks have run"><p>This work has not been judged.</p><//>`} />`;
  const commentList = () => html`<${CommentsTab} projectId=${projectId} review=${review} comments=${comments} send=${send.button} />`;

  const checks = review.checks ?? [];
  const failed = checks.filter((check) => !check.passed).length;
  const tabs = [
    { tab: "", label: "Files", count: files.length, draw: diffs },
    { tab: "commits", label: "Commits", count: commits.length, draw: () => html`<${Commits} review=${review} />` },
    { tab: "checks", label: "Checks", count: failed ? `${failed} failed` : checks.length, tone: failed && "bad", draw: verdict },
    { tab: "comments", label: "Comments", count: comments.all.length, draw: commentList },
  ];
  const shown = tabs.find(({ tab }) => tab === wanted) ?? tabs[0];

  return html`<div class="page wide rv-page">
    <${Header} projectId=${projectId} task=${task} retried=${retried} />
    <${ErrorNote} error=${action.error ?? error} />
    ${changed && !atWork(task) && html`<p class="note warn rv-changed" role="status">
      The work has changed while this page was open. Read it, and press “Done looking” before you land it.
    </p>`}
    <${HeldNote} projectId=${projectId} review=${review} comments=${comments} />
    <${LandPanel} projectId=${projectId} shown=${[{ id: task.id, tree: review.tree }]} held=${changed || isHeld} />
    <${PullPanel} task=${task} />
    <${Account} review=${review} withCommits />
    <${Warnings} projectId=${projectId} review=${review} />
    <nav class="tabs" aria-label="Review">
      ${tabs.map((entry) => html`<a href=${address({ tab: entry.tab })} aria-current=${entry === shown ? "page" : undefined}>
        ${entry.label} <span class="badge ${entry.tone || ""}">${entry.count}</span>
      </a>`)}
    </nav>
    ${since && !loading && !review.sinceLast && html`<p class="note">There is no earlier look, so this is all of the work. “Done looking” records one, and so does sending comments.</p>`}
    ${shown.draw()}
    ${send.dialog}
  </div>`;
}

/** @param {Props} props */
export function ReviewPage(props) {
  const { projectId, taskId, since } = props;
  /** @type {import("../../lib/api.js").Resource<Review>} */
  const { data, error } = useResource(`/api/tasks/${encodeURIComponent(taskId)}/review${since ? "?since=last" : ""}`, projectId);
  // The page stays up while the other range loads.
  const last = useRef(data);
  last.current = data ?? last.current;
  if (last.current) return html`<${Page} ...${props} review=${last.current} loading=${!data} error=${error} />`;
  return html`<div class="page narrow"><${Loading} error=${error} />${error && html`<a href=${link(projectId)}>Back to the board</a>`}</div>`;
}
