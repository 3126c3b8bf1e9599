// What a review says besides its diff.
import { duration, plain, plural, sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Command, Empty } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { visible } from "./code.js";
import { atWork } from "./send.js";

/** @import { Check, Task } from "../../lib/types.js" */
/** @import { Review } from "./types.js" */

/** @param {{title: string, paths: string[]}} props */
function Listed({ title, paths }) {
  if (paths.length === 0) return null;
  return html`<details class="rv-warning" open=${paths.length <= 3}>
    <summary><${Icon} name="alert" />${title}</summary>
    <ul>${paths.map((path) => html`<li><code>${visible(path)}</code></li>`)}</ul>
  </details>`;
}

/** Whatever should be known before trusting the diff. @param {{projectId: string, review: Review}} props */
export function Warnings({ projectId, review: { task, files, hidden, unsaved, remerged = [], mayIncludeOthers } }) {
  const outside = files.filter((file) => !file.inScope).map((file) => file.path);
  const say = (/** @type {unknown} */ text) => html`<p class="rv-warning"><${Icon} name="alert" /><span>${text}</span></p>`;
  return html`<div class="rv-warnings">
    ${atWork(task) && html`<p class="note accent" role="status">
      <span>The agent is at work, so this diff may still change. <a href=${link(projectId, "tasks", task.id)}>Follow it</a></span>
    </p>`}
    ${!atWork(task) && task.edited && say(html`The work has changed since it was judged. Judge it again with <code>git deckent verify ${task.id}</code>.`)}
    ${task.staleOn && say(html`It builds on ${task.staleOn.join(", ")}, which changed since. Take that in with <code>git deckent update ${task.id}</code>.`)}
    ${mayIncludeOthers && say("This diff may include others' work: what the task inherited conflicts with what it took in.")}
    <${Listed} title="${plural(outside.length, "file")} outside the task's scope" paths=${outside} />
    <${Listed} title="Not in this diff: ${plural(hidden.length, "file")} hidden by a new ignore rule" paths=${hidden} />
    <${Listed} title="Not in this diff: ${plural(unsaved.length, "change")} that git cannot hold"
      paths=${unsaved.map(({ path, reason }) => `${path} (${reason})`)} />
    <${Listed} title="Shown from a conflict to its resolution: ${plural(remerged.length, "file")}" paths=${remerged} />
  </div>`;
}

/** The page lands nothing itself: it gives the command. @param {{task: Task}} props */
export function Land({ task }) {
  if (task.landed) return html`<span class="badge good">Landed on ${shortRef(task.target)}</span>`;
  if (task.here || !task.size.files || atWork(task)) return null;
  return html`<${Command} text=${`git deckent ${task.state === "CLEANED" ? "restore" : "land"} ${task.id}`} />`;
}

/** @param {string} ref */
export const shortRef = (ref) => ref.replace(/^refs\/(heads|remotes)\//, "");

/** @param {{review: Review}} props */
export function Commits({ review: { task, commits, base, baseline, sinceLast } }) {
  return html`<div class="stack">
    ${commits.length === 0
      ? html`<${Empty} icon="dot" title=${sinceLast ? "No new commits" : "No commits"}><p>A worker need not commit: the review shows its work either way.</p><//>`
      : html`<ul class="card flush list rv-commits">
          ${commits.map(({ sha, subject }) => html`<li><span class="grow">${visible(subject)}</span><code title=${sha}>${sha.slice(0, 8)}</code></li>`)}
        </ul>`}
    <p class="meta">
      <span>Baseline <code>${baseline.slice(0, 8)}</code></span>
      ${!sinceLast && html`<span>Base <code>${base.slice(0, 8)}</code></span>`}
      ${task.dirty && html`<span>Some work is uncommitted, and is in the diff.</span>`}
    </p>
  </div>`;
}

/** @param {Check} check */
function checkRow({ name, command, passed, flaky, failsOnBase, cached, ending, output, durationMs }) {
  return html`<li class="stack" data-passed=${passed}>
    <div class="row">
      <span class="badge ${passed ? "good" : "bad"}">${passed ? "Passed" : "Failed"}</span>
      <strong>${name}</strong><code class="muted grow">${command}</code>
      ${flaky && html`<span class="badge warn">Only on a retry</span>`}
      ${failsOnBase && html`<span class="badge warn">Fails on the base too</span>`}
      <span class="muted">${ending && `${ending} · `}${cached ? "cached" : duration(durationMs)}</span>
    </div>
    ${output && html`<pre class="code" tabindex="0">${plain(output)}</pre>`}
  </li>`;
}

/** @param {{review: Review}} props */
export function Checks({ review: { task, checks } }) {
  const reasons = task.evidence?.reasons ?? [];
  return html`<div class="stack">
    ${reasons.length > 0 && html`<div class="note ${task.verdict === "NO_GO" ? "bad" : "warn"}">${reasons.map((reason) => html`<p>${sentence(reason)}</p>`)}</div>`}
    ${checks?.length
      ? html`<ul class="card flush list rv-checks">${checks.map(checkRow)}</ul>`
      : html`<${Empty} icon="check" title="No checks have run">
          <p>Name your tests under <code>[checks]</code> in <code>deckent.toml</code>, then run them on this work:</p>
          <${Command} text="git deckent verify ${task.id}" />
        <//>`}
  </div>`;
}
