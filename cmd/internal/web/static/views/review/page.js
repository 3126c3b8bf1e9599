import { ApiError, useAction, useResource } from "../../lib/api.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { DiffSize, Empty, ErrorNote, Loading, PageHeader } from "../../lib/parts.js";
import { atWork, NextSteps, StandingBadge, WithheldNotes } from "../../lib/standing.js";
import { html, useRef } from "../../lib/view.js";
import { useTaskActions } from "../tasks/actions.js";
import { Verdict } from "../tasks/verdict.js";
import { Choice } from "./choice.js";
import { placeOf } from "./code.js";
import { CommentCard, FindingsElsewhere, useComments } from "./comments.js";
import { Commits, Warnings } from "./evidence.js";
import { Files } from "./files.js";
import { markSeen, Send } from "./send.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */
/** @import { Comment, Review } from "./types.js" */

/** The page lands nothing itself: it shows the server's next step. @param {{projectId: string, task: Task, retried?: boolean}} props */
function Header({ projectId, task, retried }) {
  const { buttons, outcome } = useTaskActions(projectId, task, ["ready", "restore"]);
  const taskLink = link(projectId, "tasks", task.id);
  return html`<${PageHeader} title=${task.title || task.id} detail=${html`
      <a class="mono" href=${taskLink} title="The task and its activity">${task.id}</a>
      <${StandingBadge} of=${task} /><${DiffSize} size=${task.size} />
      ${task.agent && html`<span>by ${task.agent}</span>`}
      ${task.target && !task.here && html`<span>for <code>${task.target.replace(/^refs\/(heads|remotes)\//, "")}</code></span>`}`}>
      ${(task.rivalry || task.retryOf || retried) && html`<a class="button" href="${taskLink}/compare">Compare attempts</a>`}
      ${buttons}
      <${NextSteps} steps=${task.next.filter(({ command }) => command !== `git deckent review ${task.id}`)} />
    <//>
    ${outcome}
    <${WithheldNotes} withheld=${task.withheld?.filter(({ code }) => code !== "forbidden")} />`;
}

/** @param {{projectId: string, taskId: string, projects: ProjectOverview[], tab?: string, since?: string, file?: string}} props */
export function ReviewPage({ projectId, taskId, projects, tab: wanted = "", since, file }) {
  const route = `/api/tasks/${encodeURIComponent(taskId)}`;
  /** @type {import("../../lib/api.js").Resource<Review>} */
  const { data, error } = useResource(`${route}/review${since ? "?since=last" : ""}`, projectId);
  // The page stays up while the other range loads.
  const last = useRef(data);
  last.current = data ?? last.current;
  const review = last.current;
  const comments = useComments(projectId, taskId);
  const action = useAction();
  const taskLink = link(projectId, "tasks", taskId);
  if (!review) {
    return html`<div class="page narrow"><${Loading} error=${error} />${error && html`<a href=${link(projectId)}>Back to the board</a>`}</div>`;
  }

  /** @param {Record<string, string | undefined>} changes */
  const address = (changes) => {
    const query = new URLSearchParams(Object.entries({ since, ...changes }).flatMap(([name, value]) => (value ? [[name, value]] : [])));
    return `${taskLink}/review${query.size ? `?${query}` : ""}`;
  };
  const { task, files, commits } = review;
  const checks = review.checks ?? [];
  const failed = checks.filter((check) => !check.passed).length;
  const retried = projects.find(({ id }) => id === projectId)?.tasks.some((other) => other.retryOf === task.id);
  const send = comments.unsent.length > 0 && html`<${Send} projectId=${projectId} review=${review} unsent=${comments.unsent} />`;

  const seen = () =>
    action.run(async () => {
      if (!(await markSeen(projectId, review)).seen) {
        throw new ApiError("the work changed while you were reading, so no look was recorded", "refused", "read it as it is now, and try again");
      }
      location.hash = address({ since: "last" });
    });
  const diffs = () => html`<${FindingsElsewhere} comments=${comments} files=${files} />
  <${Files} projectId=${projectId} review=${review} comments=${comments} start=${file}
    onPick=${(/** @type {string} */ path) => history.replaceState(null, "", address({ file: path }))}
    range=${html`<${Choice} label="Range" value=${since ? "last" : ""} options=${{ "": "All changes", last: "Since last look" }}
      onChange=${(/** @type {string} */ value) => location.assign(address({ since: value }))} />`}
    actions=${html`${files.length > 0 && html`<button class="button small" title="From now on, “Since last look” starts here" onClick=${seen}>
      <${Icon} name="check" />Done looking
    </button>`}${send}`}
    empty=${review.sinceLast
      ? html`<${Empty} icon="check" title="Nothing has changed since your last look">
          <p>Whatever changes next will show here.</p><a class="button" href=${address({ since: "" })}>See all changes</a>
        <//>`
      : html`<${Empty} icon="file" title=${atWork(task) ? "Nothing has changed yet" : "This task has changed nothing"}>
          <p>Every edit in its worktree shows here, committed or not.</p><a class="button" href=${taskLink}>See the task</a>
        <//>`} />`;

  /** A comment's place is a link only if there is a file to go to. @param {Comment} comment */
  const where = (comment) => {
    if (!files.some(({ path }) => path === comment.path)) return placeOf(comment);
    return html`<a href=${address({ file: comment.path })}>${placeOf(comment)}</a>`;
  };
  const commentList = () =>
    comments.all.length === 0
      ? html`<${Empty} icon="message" title="No comments yet">
          <p>Click a line's number in the diff to comment on it. Comments collect here until you send them to the agent.</p>
        <//>`
      : html`<div class="stack">
          <div class="row">${send}</div>
          ${comments.all.map((comment) => html`<${CommentCard} key=${comment.id} comment=${comment} comments=${comments} quoted where=${where(comment)} />`)}
        </div>`;

  const verdict = () => html`<${Verdict} projectId=${projectId} task=${task}
    empty=${html`<${Empty} icon="check" title="No checks have run"><p>They are set under <code>[checks]</code> in <code>deckent.toml</code>.</p><//>`} />`;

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
    <${Warnings} projectId=${projectId} review=${review} />
    <nav class="tabs" aria-label="Review">
      ${tabs.map((entry) => html`<a href=${address({ tab: entry.tab })} aria-current=${entry === shown ? "page" : undefined}>
        ${entry.label} <span class="badge ${entry.tone || ""}">${entry.count}</span>
      </a>`)}
    </nav>
    ${since && data && !data.sinceLast && html`<p class="note">There is no earlier look, so this is all of the work. “Done looking” records one, and so does sending comments.</p>`}
    ${shown.draw()}
  </div>`;
}
