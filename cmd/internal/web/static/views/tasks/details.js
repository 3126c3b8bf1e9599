// The plain facts of a task: who works on it, where, and at what cost.
import { IssueLink } from "../../lib/forge.js";
import { duration } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @import { Task, Usage } from "../../lib/types.js" */

/** Empty for an agent that reports only its cost. @param {Usage} usage */
function tokensOf({ inputTokens, outputTokens }) {
  const [all, input, output] = [inputTokens + outputTokens, inputTokens, outputTokens].map((count) => count.toLocaleString("en"));
  return all === "0" ? "" : `${all} (${input} in, ${output} out)`;
}

/** @param {number} cost */
const dollars = (cost) => (cost < 0.005 ? "under $0.01" : `$${cost.toFixed(2)}`);

/** @param {{projectId: string, task: Task}} props */
export function Details({ projectId, task }) {
  const runs = task.runs ?? [];
  const last = runs.at(-1);
  const took = runs.reduce((sum, run) => sum + (run.endedAt ? Date.parse(run.endedAt) - Date.parse(run.startedAt) : 0), 0);
  const code = (/** @type {string} */ text) => text && html`<code>${text}</code>`;
  const taskLinks = (/** @type {(string | undefined)[]} */ ids) => ids[0] && ids.map((id = "") => html`<a href=${link(projectId, "tasks", id)}>${id}</a> `);
  /** @type {[string, unknown][]} */
  const facts = [
    ["Agent", [last?.agent ?? task.agent, last?.version].join(" ").trim()],
    ["Model", task.agentModel],
    ["Executor", task.executor],
    ["Branch", task.here ? "Your checkout" : code(task.branch)],
    ["Published on", task.published && code(task.published.branch)],
    ["Stacked on", task.published?.on && code(task.published.on)],
    ["Issue", task.issue && html`<${IssueLink} issue=${task.issue} />`],
    ["Baseline", code(task.baseline.slice(0, 12))],
    ["Lands on", !task.here && code(task.target)],
    ["Folder", task.state !== "CLEANED" && code(task.path)],
    ["Scope", code([...task.scope.directories, ...task.scope.filesWrite].join(", "))],
    ["Sprint", task.sprintId && html`<a href=${link(projectId, "sprints", task.sprintId)}>${task.sprintId}</a>`],
    ["Blocked by", taskLinks(task.blockedBy ?? [])],
    ["Retry of", taskLinks([task.retryOf])],
    ["Took", took && duration(took)],
    ["Tokens", task.spent && tokensOf(task.spent)],
    ["Cost", task.spent?.costUsd && dollars(task.spent.costUsd)],
  ];
  return html`<${Panel} title="Details">
    <dl class="facts padded">${facts.filter(([, value]) => value).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
  <//>`;
}
