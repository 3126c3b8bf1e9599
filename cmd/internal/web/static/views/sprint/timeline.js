// When each worker ran, and when the sprint raised an alert or waited for the user.
import { duration } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { alertTone } from "./findings.js";
import { Legend, stepFor, timeSteps } from "./shared.js";

/** @import { Sprint, SprintRun } from "./types.js" */

/** @type {Record<string, string>} */
const outcomes = { accent: "Working", good: "Passed", warn: "Debt or test edits", bad: "Failed" };

/** @type {Record<string, string>} */
const verdictTones = { DONE: "good", GO_WITH_TECH_DEBT: "warn", NO_GO: "bad" };

/** @param {SprintRun} run */
const runTone = (run) => (run.endedAt ? (verdictTones[run.verdict ?? ""] ?? (run.failure ? "bad" : "")) : "accent");

/** @param {{projectId: string, sprint: Sprint, end: number}} props */
export function Timeline({ projectId, sprint, end }) {
  const start = Date.parse(sprint.startedAt ?? "");
  const marks = [
    ...(sprint.checkpoints ?? []).map(({ phase, status, at }) => ({ row: "Checkpoints", time: at, text: `${phase}: ${status}`, tone: { pending: "warn", approved: "good", rejected: "bad" }[status] })),
    ...sprint.alerts.map((alert) => ({ row: alert.source === "conflicts" ? "Conflicts" : "Alerts", time: alert.timestamp, text: alert.message, tone: alertTone(alert) })),
  ];
  // A reply may run a task again after its sprint has ended.
  const runs = sprint.runs.filter((run) => !sprint.completedAt || Date.parse(run.startedAt) <= end);
  const span = Math.max(end - start, 1000);
  const step = stepFor(span, 6, timeSteps);
  const ticks = Array.from({ length: Math.floor(span / step) + 1 }, (_, i) => i * step);
  /** @param {number} ms */
  const share = (ms) => `${Math.max(0, Math.min(100, (100 * ms) / span))}%`;
  const grid = ticks.map((tick) => html`<i style=${{ left: share(tick) }} />`);

  /** @param {SprintRun} run */
  const bar = (run) => {
    const from = Date.parse(run.startedAt);
    const took = (run.endedAt ? Date.parse(run.endedAt) : end) - from;
    const text = `Attempt ${run.attempt} by ${run.agent}: ${outcomes[runTone(run)] ?? "Ended"}, ${duration(took)}`;
    return html`<span key=${run.id} class="sp-bar ${runTone(run)}" role="img" aria-label=${text} title=${text} style=${{ left: share(from - start), width: share(took) }} />`;
  };

  return html`<${Panel} title="Timeline" tools=${html`<${Legend} entries=${Object.entries(outcomes)} />`}>
    <div class="sp-timeline">
      <span /><div class="sp-axis" aria-hidden="true">${ticks.map((tick) => html`<span style=${{ left: share(tick) }}>${duration(tick)}</span>`)}</div>
      ${sprint.tasks.map(({ id, title }) => html`
        <a href=${link(projectId, "tasks", id)} title=${title}><span class="mono muted">${id}</span> <span>${title}</span></a>
        <div class="sp-track" data-track=${id}>${grid}${runs.filter(({ taskId }) => taskId === id).map(bar)}</div>`)}
      ${[...new Set(marks.map(({ row }) => row))].map((name) => html`
        <span class="muted">${name}</span>
        <div class="sp-track" data-track=${name}>${grid}${marks.filter(({ row }) => row === name).map(({ time, text, tone }) => html`
          <span class="sp-pin ${tone}" role="img" aria-label=${text} title=${text} style=${{ left: share(Date.parse(time) - start) }} />`)}</div>`)}
    </div>
  <//>`;
}
