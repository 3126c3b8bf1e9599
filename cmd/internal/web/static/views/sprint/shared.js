// What the views of sprints have in common.
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";

/** @import { Children } from "../../lib/view.js" */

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
