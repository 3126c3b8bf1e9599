// What the user should know before they start or resume a sprint.
import { sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { hideNotices } from "../../lib/notices.js";
import { Command } from "../../lib/parts.js";
import { html, useEffect } from "../../lib/view.js";

/** @import { Sprint } from "./types.js" */

/** @param {{text: string}} props */
const Line = ({ text }) => html`<p><${Hint} text=${visible(sentence(text))} /></p>`;

/** The page cannot raise a budget, and without this Resume would seem to do nothing. @param {{setting?: string}} props */
function SpentBudget({ setting }) {
  return setting && html`<p>Resuming starts no run until you raise <code>${setting}</code>. Only a terminal can do that:</p>
    <${Command} text="git deckent config set ${setting} ${setting === "token_budget" ? "TOKENS" : "DOLLARS"}" />`;
}

/** Says why the sprint does not go on by itself. @param {{sprint: Sprint}} props */
export function Halt({ sprint: { whyOutdated, status, problem, counts, whyResume, spentBudget, failures } }) {
  if (whyOutdated) {
    return html`<div class="note warn" role="status"><strong>${sentence(whyOutdated)}</strong><p>Plan again before you start.</p></div>`;
  }
  if (status === "PAUSED") {
    return html`<div class="note warn" role="status">
      <strong>Paused${problem && html`: <${Hint} text=${visible(problem)} />`}</strong>
      ${counts.working > 0 && html`<p>Running workers finish, and no more begin.</p>`}
      <p>Resuming repeats no finished work. Abandoning gives the sprint up, and keeps its work.</p>
      <${SpentBudget} setting=${spentBudget} />
    </div>`;
  }
  return whyResume && html`<div class="note accent" role="status">
    <strong>${spentBudget ? "The budget is spent" : `You can resume this sprint: ${whyResume}`}</strong>
    ${failures.map((text) => html`<${Line} key=${text} text=${text} />`)}
    <${SpentBudget} setting=${spentBudget} />
  </div>`;
}

/** @param {{projectId: string, sprint: Sprint}} props */
export function Warnings({ projectId, sprint }) {
  const { warnings, startedAt } = sprint;
  // The replies to Plan and to Start bring the same texts as notices.
  useEffect(() => hideNotices(warnings, projectId), [sprint]);
  return warnings && html`<section class="note warn" aria-label="The sprint's warnings">
    <strong>${startedAt ? "When it was planned and started" : "When it was planned"}</strong>
    ${warnings.map((text) => html`<${Line} key=${text} text=${text} />`)}
  </section>`;
}
