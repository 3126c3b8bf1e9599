// What the views of sprints have in common.
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";

/** @import { Children } from "../../lib/view.js" */
/** @import { Task } from "../../lib/types.js" */
/** @import { SprintFacts } from "./types.js" */

/** @param {{status: string}} sprint */
export const running = ({ status }) => !["PLANNING", "PAUSED", "COMPLETE"].includes(status);

/** @param {Task} task */
export const working = ({ state }) => state === "CREATING_WORKTREE" || state === "RUNNING";

/** @type {Record<string, string>} */
export const verdictTones = { DONE: "good", GO_WITH_TECH_DEBT: "warn", NO_GO: "bad" };

/** @param {Task} task */
export const passed = (task) => ["good", "warn"].includes(verdictTones[task.verdict]) && !working(task);

/** @param {Task} task */
export function toneOf(task) {
  if (working(task)) return "accent";
  if (task.state === "AWAITING_INPUT" || task.state === "PAUSED") return "warn";
  return task.state.endsWith("FAILED") ? "bad" : (verdictTones[task.verdict] ?? "");
}

/** @param {SprintFacts} sprint */
export const waitingCheckpoint = (sprint) => (sprint.abandoned ? undefined : sprint.checkpoints?.find(({ status }) => status === "pending"));

/** @type {Record<string, [label: string, tone: string]>} */
const statuses = {
  PLANNING: ["Planned", ""],
  ACTIVE: ["Running", "accent live"],
  FIXING: ["Fixing", "accent live"],
  EVALUATING: ["Checking together", "accent live"],
  RETROSPECTIVE: ["Looking back", "accent live"],
  PAUSED: ["Paused", "warn"],
  COMPLETE: ["Complete", "good"],
};

/** @param {{sprint: SprintFacts}} props */
export function SprintBadge({ sprint }) {
  let [label, tone] = statuses[sprint.status] ?? [sprint.status, ""];
  if (sprint.status === "COMPLETE" && (sprint.metrics?.noGoTasks || sprint.combined?.problem)) [label, tone] = ["Complete, with failures", "bad"];
  if (running(sprint) && waitingCheckpoint(sprint)) [label, tone] = ["Waiting for you", "warn"];
  if (sprint.abandoned) [label, tone] = ["Abandoned", ""];
  return html`<span class="badge ${tone}" data-status=${sprint.status}>${label}</span>`;
}

/** @param {{projectId: string, current: "sprint" | "directives" | "sprints"}} props */
export function SprintTabs({ projectId, current }) {
  const tabs = [
    ["sprint", "Latest sprint", link(projectId, "sprint")],
    ["directives", "Directives", link(projectId, "sprint", "directives")],
    ["sprints", "All sprints", link(projectId, "sprints")],
  ];
  return html`<nav class="tabs" aria-label="Sprints">
    ${tabs.map(([name, label, href]) => html`<a href=${href} aria-current=${name === current ? "page" : null}>${label}</a>`)}
  </nav>`;
}

/** A row of headline numbers. @param {{figures: [label: string, value: Children, detail?: Children][]}} props */
export function Figures({ figures }) {
  return html`<dl class="sp-figures">
    ${figures.map(([label, value, detail]) => html`<div class="card"><dt>${label}</dt><dd>${value}${detail && html`<small>${detail}</small>`}</dd></div>`)}
  </dl>`;
}

/** @param {{entries: [tone: string, label: string][]}} props */
export function Legend({ entries }) {
  return html`<div class="meta sp-legend">${entries.map(([tone, label]) => html`<span class=${tone}>${label}</span>`)}</div>`;
}

/** The first of the steps that cuts a length into at most that many parts. @param {number} length @param {number} parts @param {number[]} steps */
export const stepFor = (length, parts, steps) => steps.find((step) => length <= step * parts) ?? Math.ceil(length / parts);

/** Round lengths of time, in milliseconds. */
export const timeSteps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400].map((seconds) => seconds * 1000);

/** A length of time on an axis. @param {number} ms */
export function shortTime(ms) {
  const seconds = Math.round(ms / 1000);
  const parts = [[Math.floor(seconds / 3600), "h"], [Math.floor(seconds / 60) % 60, "m"], [seconds % 60, "s"]];
  return parts.flatMap(([count, unit]) => (count ? `${count}${unit}` : [])).join(" ") || "0";
}
