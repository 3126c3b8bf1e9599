import { useResource } from "../lib/api.js";
import { duration, plural, sentence } from "../lib/format.js";
import { link } from "../lib/links.js";
import { DiffSize, Empty, ErrorNote, Loading, PageHeader } from "../lib/parts.js";
import { NextSteps, StandingBadge } from "../lib/standing.js";
import { html } from "../lib/view.js";
import { ComparedFiles } from "./compare-files.js";
import { Concerns } from "./review/concerns.js";
import { Proof } from "./tasks/remarks.js";

/** @import { Comparison, Contender } from "./review/types.js" */

/** @type {Record<string, string>} */
const whyBehind = {
  work: "it changed nothing",
  checks: "less is known to pass",
  weakened: "it weakened a check",
  scope: "more files outside the scope",
  verdict: "it leaves debt",
  code: "it changed only tests",
  proof: "it has no test that fails without its change",
  concerns: "it raises more concerns",
  size: "its change is larger, tests aside",
  tests: "it adds no test",
  cost: "it cost more",
  time: "it took longer",
};

/** @param {Contender["usage"]} usage */
function cost({ costUsd, inputTokens, outputTokens }) {
  if (costUsd) return `$${costUsd.toFixed(costUsd < 0.1 ? 3 : 2)}`;
  return inputTokens + outputTokens ? plural(inputTokens + outputTokens, "token") : "Not reported";
}

/** @param {{projectId: string, contender: Contender, before?: Contender, best: boolean, next: Comparison["next"]}} props */
function Attempt({ projectId, contender, before, best, next }) {
  const { rank, task, behind, sameAs, checksPassed, checksFailed, outOfScope, usage, durationMs, code } = contender;
  const checks = checksPassed + checksFailed;
  // After an edit, the evidence is about other work.
  const evidence = task.edited ? undefined : task.evidence;
  let place = "Ranked first by the evidence";
  if (before) place = behind ? `Behind ${before.task.id}: ${whyBehind[behind] ?? behind}` : `Level with ${before.task.id}`;
  return html`<article class="card cp-attempt" data-task=${task.id} data-best=${best}>
    <header class="row">
      <span class="cp-rank" title="Rank">${rank}</span>
      <h2 class="grow"><a href=${link(projectId, "tasks", task.id)}>${task.id}</a> <span class="muted">${[task.agent, task.agentModel].filter(Boolean).join(" · ")}</span></h2>
      <a class="button small" href=${link(projectId, "tasks", task.id, "review")}>Review</a>
    </header>
    <${StandingBadge} of=${task} />
    <p class="muted">${place}.${sameAs && ` The same work as ${sameAs}.`}</p>
    <${ErrorNote} error=${task.broken && { message: task.broken }} />
    <ul class="steps"><${Proof} proof=${evidence?.proof} /></ul>
    <${Concerns} projectId=${projectId} taskId=${task.id} concerns=${evidence?.concerns} />
    <${NextSteps} steps=${next} />
    <dl>
      <dt>Checks</dt><dd class=${checksFailed ? "removed" : ""}>${checks ? `${checksPassed} of ${checks} passed` : "None ran"}</dd>
      <dt>Change</dt><dd>${task.size.files ? html`<${DiffSize} size=${task.size} />` : "None"}</dd>
      <dt title="Without tests and lockfiles">Code alone</dt><dd>${code.files ? html`<${DiffSize} size=${code} />` : "None"}</dd>
      <dt>Scope</dt><dd class=${outOfScope.length ? "rv-outside" : ""}>${outOfScope.length ? `${plural(outOfScope.length, "file")} outside` : "Kept"}</dd>
      <dt>Cost</dt><dd>${cost(usage)}</dd>
      <dt>Time</dt><dd>${durationMs ? duration(durationMs) : "Not known"}</dd>
    </dl>
  </article>`;
}

/** @param {{projectId: string, taskId: string, pair?: string}} props */
export function ComparePage({ projectId, taskId, pair }) {
  /** @type {import("../lib/api.js").Resource<Comparison>} */
  const { data, error } = useResource(`/api/tasks/${encodeURIComponent(taskId)}/compare`, projectId);
  if (!data) {
    return html`<div class="page narrow">
      ${error?.code === "refused"
        ? html`<${Empty} icon="board" title="This task has no rival">
            <p>Retries, and other attempts at one prompt, are ranked here by their evidence.</p>
            <p>${sentence(error.hint ?? "")}</p>
            <a href=${link(projectId, "tasks", taskId)}>Back to the task</a>
          <//>`
        : html`<${Loading} error=${error} />`}
    </div>`;
  }
  const { ranking } = data;
  const best = ranking[1].rank > 1 && ranking[0].task.size.files > 0 && ["passed", "published", "landed"].includes(ranking[0].task.standing);
  return html`<div class="page wide rv-page">
    <${PageHeader} title=${ranking[0].task.title || "Rival attempts"}
      detail="${plural(ranking.length, "attempt")}, ranked by their evidence, then by the size of their code, cost and time" />
    <${ErrorNote} error=${error} />
    <div class="cp-attempts">
      ${ranking.map((contender, i) => html`<${Attempt} key=${contender.task.id} projectId=${projectId} contender=${contender}
        before=${ranking[i - 1]} best=${best && i === 0} next=${i === 0 ? data.next : []} />`)}
    </div>
    <${ComparedFiles} projectId=${projectId} comparison=${data} pair=${pair} />
  </div>`;
}
