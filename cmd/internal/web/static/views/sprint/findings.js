// What a sprint found: its alerts, its conflicts, and whether its work can land.
import { plural, sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Ago, ErrorNote, Loading, Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { FailedOutput } from "./failures.js";

/** @import { Alert, Conflict, Sprint } from "./types.js" */

/** @param {Alert} alert */
export const alertTone = ({ level }) => ({ CRITICAL: "bad", WARNING: "warn" })[level] ?? "accent";

/** @param {{alerts: Alert[]}} props */
export function Alerts({ alerts }) {
  // Conflicts and the combined check have panels of their own.
  const shown = alerts.filter(({ source }) => source !== "conflicts" && source !== "combined").reverse();
  if (shown.length === 0) return null;
  return html`<${Panel} title="Alerts" count=${shown.length}>
    <ul class="list">${shown.map((alert) => html`<li class="sp-finding">
      <span class="mark ${alertTone(alert)}"><${Icon} name="alert" /></span>
      <div>
        <p class="prose"><${Hint} text=${visible(sentence(alert.message))} /></p>
        <small>${sentence(alert.level.toLowerCase())} · <${Ago} time=${alert.timestamp} /></small>
      </div>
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

/** @param {{projectId: string, sprint: Sprint}} props */
export function Landing({ projectId, sprint: { id, counts, target, combined } }) {
  // If a task was left out, a check that passed says nothing of them all.
  const checks = (combined?.checks ?? []).filter(({ passed }) => !passed || !combined?.problem);
  const problem = counts.passed > 0 && combined?.problem;
  return html`<${Panel} title="Landing" tools=${checks.map((check) => html`<span class="badge ${check.passed ? "good" : "bad"}">${check.name}: ${check.passed ? "passed" : "failed"} together</span>`)}>
    <div class="stack padded">
      <p class="muted">
        ${counts.landed} of ${plural(counts.total, "task")} landed on ${target}${counts.published > 0 && `; ${counts.published} published`}.
        ${counts.passed > 0 && html` <a href=${link(projectId, "sprints", id, "review")}>Review and land ${plural(counts.passed, "passing task")}</a>.`}
      </p>
      <${ErrorNote} error=${problem && { message: problem, hint: "that was when they were last tried together" }} />
      ${problem && html`<${FailedOutput} checks=${checks} />`}
    </div>
  <//>`;
}
