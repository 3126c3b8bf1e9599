// The lines of a verdict's evidence that are not checks.
import { plural, sentence, visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";

/** @import { Evidence, Task } from "../../lib/types.js" */
/** @import { IconName } from "../../lib/icons.js" */
/** @typedef {"good" | "warn" | "bad"} Tone */

/** @type {Record<Tone, IconName>} */
const icons = { good: "check", warn: "alert", bad: "cross" };

/** One item of a list of class "steps". @param {{tone: Tone, children: import("../../lib/view.js").Children}} props */
export function Remark({ tone, children }) {
  return html`<li class="step">
    <span class="mark ${tone}"><${Icon} name=${icons[tone]} /></span>
    <div class="stack tight"><p>${children}</p></div>
  </li>`;
}

/** @type {Record<string, {tone: Tone, text: string}>} */
const proofs = {
  fails_without_change: { tone: "good", text: "Its tests fail without the change." },
  proves_nothing: { tone: "warn", text: "Its tests prove nothing: they pass without the change too." },
  unknown: { tone: "warn", text: "Its tests could not be proved: the base fails without them too." },
};

/** How the work's tests fare on the base's code. @param {{proof?: string}} props */
export function Proof({ proof = "" }) {
  const known = proofs[proof];
  return known && html`<${Remark} tone=${known.tone}>${known.text}<//>`;
}

/** The reasons to trust a verdict less than it seems to deserve. @param {Evidence} [evidence] */
export function doubtsAbout(evidence) {
  const doubts = [...(evidence?.warnings ?? [])];
  if (evidence?.opinion?.problem) doubts.push(`not reviewed: ${evidence.opinion.problem}`);
  return doubts.map((doubt) => sentence(visible(doubt)));
}

/** Who has read the work. One that could not is among the doubts. @param {{projectId: string, task: Task}} props */
export function Opinion({ projectId, task }) {
  const opinion = task.evidence?.opinion;
  if (!opinion || opinion.problem) return null;
  const findings = (task.comments ?? []).filter((comment) => comment.author && !comment.fixed);
  const blocked = findings.some((finding) => finding.severity === "blocker");
  const href = `${link(projectId, "tasks", task.id, "review")}?tab=comments`;
  return html`<${Remark} tone=${blocked ? "bad" : "good"}>
    Reviewed by ${opinion.reviewer}${blocked ? ". " : ", and no blocker is open. "}
    ${findings.length > 0 && html`<a href=${href}>See ${plural(findings.length, "finding")}</a>`}
  <//>`;
}
