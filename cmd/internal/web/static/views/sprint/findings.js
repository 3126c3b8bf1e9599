// What a sprint found: its alerts, its conflicts, and whether its work can land.
import { plain, plural, sentence } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Ago, Command, ErrorNote, Loading } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { Panel } from "../tasks/shared.js";
import { passed } from "./shared.js";

/** @import { Alert, Conflict, Sprint } from "./types.js" */

/** @param {Alert} alert */
export const alertTone = ({ level }) => ({ CRITICAL: "bad", WARNING: "warn" })[level] ?? "accent";

/** @param {{alerts: Alert[]}} props */
export function Alerts({ alerts }) {
  // Conflicts have a panel of their own, which is never out of date.
  const shown = alerts.filter(({ source }) => source !== "conflicts").reverse();
  return html`<${Panel} title="Alerts" count=${shown.length || undefined}>
    ${shown.length === 0 && html`<p class="padded muted">The sprint has raised no alert.</p>`}
    <ul class="list">${shown.map((alert) => html`<li class="sp-finding">
      <span class="mark ${alertTone(alert)}"><${Icon} name="alert" /></span>
      <div><p class="prose">${sentence(alert.message)}</p><small>${sentence(alert.level.toLowerCase())} · <${Ago} time=${alert.timestamp} /></small></div>
    </li>`)}</ul>
  <//>`;
}

/** @param {{projectId: string, taskIds: string[], conflicts: import("../../lib/api.js").Resource<Conflict[]>}} props */
export function Conflicts({ projectId, taskIds, conflicts: { data, error } }) {
  const shown = data?.filter(({ a, b }) => taskIds.includes(a) || taskIds.includes(b));
  /** @param {string} side a task, or a branch */
  const named = (side) => (/^\d+-\d+$/.test(side) ? html`<a href=${link(projectId, "tasks", side)}>${side}</a>` : html`<code>${side}</code>`);
  return html`<${Panel} title="Conflicts" count=${shown?.length || undefined}>
    ${!shown && html`<div class="padded"><${Loading} error=${error} /></div>`}
    ${shown?.length === 0 && html`<p class="padded muted">No task collides with another, or with its target.</p>`}
    <ul class="list">${shown?.map(({ a, b, paths }) => html`<li class="sp-finding">
      <span class="mark bad"><${Icon} name="cross" /></span>
      <div><p>${named(a)} conflicts with ${named(b)}</p><small class="mono">${paths.join(", ")}</small></div>
    </li>`)}</ul>
  <//>`;
}

/** @param {{sprint: Sprint}} props */
export function Landing({ sprint: { id, tasks, target, combined } }) {
  const good = tasks.filter(passed);
  const left = good.filter((task) => !task.landed && task.state !== "CLEANED");
  const checks = combined?.checks ?? [];
  const say = () => {
    if (left.length) return `${plural(left.length, "passing task")} can go to ${target}. Landing runs the checks once more, and moves the branch only if they pass.`;
    return good.length ? "Every task that passed has landed, or been cleaned." : "No task passed, so there is nothing to land.";
  };
  return html`<${Panel} title="Landing" tools=${checks.map((check) => html`<span class="badge ${check.passed ? "good" : "bad"}">${check.name}: ${check.passed ? "passed" : "failed"} together</span>`)}>
    <div class="stack padded">
      ${combined?.problem && left.length ? html`
        <${ErrorNote} error=${{ message: combined.problem, hint: "that was when the sprint ended; fix it first, or name only the tasks that go together" }} />
        ${checks.map((check) => !check.passed && check.output && html`<pre class="code" tabindex="0">${plain(check.output)}</pre>`)}` : html`<p class="muted">${say()}</p>`}
      ${left.length > 0 && html`<${Command} text="git deckent land ${id}" />`}
    </div>
  <//>`;
}
