// Why work cannot land, each reason with the controls that the server names for it.
import { sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";

/** @import { Obstacle, Remedy } from "./types.js" */

/** @type {Record<string, (remedy: Remedy) => string>} */
const labels = {
  "land-retry": () => "Try again…",
  "land-rest": () => "Land the rest…",
  "land-force": () => "Land it anyway…",
  "land-only-new": () => "Land only what is new…",
  "land-again": () => "Land all of it again…",
  "land-squash": () => "Land as one commit…",
  "land-branch": () => "Land on a branch…",
  "land-message": () => "Give a commit message…",
  "update": () => "Update",
  "update-resolve": () => "Update and resolve",
  "undo-update": () => "Undo the update",
  "redo-update": () => "Redo the update",
  "retarget": ({ target = "" }) => `Move it to ${visible(target)}`,
  "keep-task": ({ path = "" }) => `Keep the task's side of ${visible(path)}`,
  "keep-target": ({ path = "" }) => `Keep the target's side of ${visible(path)}`,
  "resolve": () => "Resolve the clashes",
};

/** @type {Record<string, string>} */
const explanations = {
  "update": "Replays the task's work on its target as that is now",
  "update-resolve": "Brings the target in, marks the conflicts, and hands them to the task's agent if it has one",
  "undo-update": "Puts the task back as it was, without any later changes",
  "redo-update": "Brings back what the task held when its update was undone",
  "resolve": "The agents fit their work together. Nothing lands",
};

/** @typedef {{projectId: string, busy?: boolean, held?: boolean, onRemedy?: (remedy: Remedy) => void}} Controls without onRemedy, only links are drawn */

/** @param {Controls & {remedy: Remedy}} props */
export function RemedyControl({ projectId, remedy, busy, held, onRemedy }) {
  const [task = ""] = remedy.tasks ?? [];
  if (remedy.action === "review") return html`<a class="button" href=${link(projectId, "tasks", task, "review")}>Review ${task}</a>`;
  if (!onRemedy || (held && remedy.action.startsWith("land-"))) return null;
  return html`<button type="button" class="button land-remedy" title=${explanations[remedy.action]} aria-disabled=${busy} onClick=${() => busy || onRemedy(remedy)}>
    ${labels[remedy.action](remedy)}
  </button>`;
}

/** @param {Controls & {obstacles?: Obstacle[], tone?: string}} props */
export function Obstacles({ obstacles = [], tone = "warn", ...controls }) {
  return obstacles.map(({ what, hint, remedies = [] }) => html`<div key=${what} class="note land-obstacle ${hint || remedies.length ? tone : ""}" role="status">
    <strong>${visible(sentence(what))}</strong>
    ${hint && html`<p><${Hint} text=${visible(sentence(hint))} /></p>`}
    ${remedies.length > 0 && html`<div class="row">${remedies.map((remedy) => html`<${RemedyControl} remedy=${remedy} ...${controls} />`)}</div>`}
  </div>`);
}

/** @param {{warnings?: string[]}} props */
export function Warnings({ warnings = [] }) {
  return warnings.map((warning) => html`<p class="note warn"><span><${Hint} text=${visible(sentence(warning))} /></span></p>`);
}
