// What the server says of a task or a sprint: where it stands, what is withheld, and what comes next.
import { failureOf } from "./api.js";
import { sentence, visible } from "./format.js";
import { controlFor } from "./hints.js";
import { Command, ErrorNote } from "./parts.js";
import { html } from "./view.js";

/** @import { Standing, Step, Task, Withheld } from "./types.js" */

/** @type {Record<string, string>} */
const tones = { working: "accent live", open: "accent", "needs you": "warn", passed: "good", published: "accent", landed: "good", failed: "bad" };

/** @param {Standing} subject */
export const toneOf = ({ standing }) => tones[standing] ?? "";

/** Whether an agent's run is under way, even if it waits for an answer. @param {Task} task */
export const atWork = (task) => task.standing === "working" || task.needs === "request";

/** @param {{of: Standing & {state?: string, status: string}}} props */
export function StandingBadge({ of }) {
  const why = visible(of.why ?? "");
  return html`<span class="standing" data-standing=${of.standing} data-state=${of.state ?? of.status} title=${why}>
    <span class="badge ${toneOf(of)}">${of.standing}</span>${why && html` <span class="clamp">${why}</span>`}
  </span>`;
}

/** Says why buttons are missing. @param {{withheld?: Withheld[]}} props */
export function WithheldNotes({ withheld = [] }) {
  return withheld.map((reason) => html`<${ErrorNote} error=${failureOf(reason)} tone=${reason.code === "forbidden" ? "" : "warn"} />`);
}

/** The reason why one action is withheld, as a list of at most one. @param {Task} task @param {string} action */
export const withheldFor = (task, action) => task.withheld?.filter(({ actions }) => actions.includes(action)) ?? [];

/** A step leads to the control that takes it, if another page has one. @param {Step} props */
function NextStep({ command, why }) {
  const control = controlFor(command);
  return html`<div class="stack tight">
    ${control?.href ? html`<a href=${control.href}>${sentence(why)}</a>` : html`<small>${sentence(why)}${control && `: use “${control.label}”, or type`}</small>`}
    <${Command} text=${command} />
  </div>`;
}

/** @param {{steps: Step[]}} props */
export function NextSteps({ steps }) {
  return steps.map((step) => html`<${NextStep} key=${step.command} ...${step} />`);
}
