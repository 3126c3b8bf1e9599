// A sprint's headline numbers.
import { duration, plural } from "../../lib/format.js";
import { Ago } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { Figures } from "./shared.js";

/** @import { Sprint, Usage } from "./types.js" */

/** @param {Usage} usage */
const tokensOf = ({ inputTokens, outputTokens }) => inputTokens + outputTokens;

/** A cost that is too small for cents must not read as none. @param {number} cost */
const dollars = (cost) => (cost < 0.005 ? "under $0.01" : `$${cost.toFixed(2)}`);

/** Reads as "1,200 tokens and $0.03", and is empty if no agent has reported any. @param {Usage} usage */
export function describeUsage(usage) {
  if (!tokensOf(usage)) return "";
  return plural(tokensOf(usage), "token") + (usage.costUsd ? ` and ${dollars(usage.costUsd)}` : "");
}

/** Says where the tasks stand that have not passed. @param {Sprint} sprint */
function describeRest({ notPassed, tally }) {
  const parts = Object.entries(notPassed)
    .filter(([name, count]) => name !== "total" && count > 0)
    .map(([name, count]) => `${count} ${name === "needsYou" ? "needs you" : name}`);
  if (tally.withDebt > 0) parts.unshift(`${tally.withDebt} with debt`);
  return parts.join(", ");
}

/** @param {{sprint: Sprint}} props */
export function Summary({ sprint }) {
  const { runs, startedAt, durationMs, tally: { passed, total, usage } } = sprint;
  const tokens = tokensOf(usage);
  const shortTokens = tokens.toLocaleString("en", { notation: "compact" });
  return html`<${Figures} figures=${[
    ["Passed", `${passed} of ${total}`, describeRest(sprint)],
    ["Time", duration(durationMs), html`Started <${Ago} time=${startedAt} />`],
    ["Runs", runs.length, `${runs.filter(({ attempt }) => attempt > 1).length} to fix a failure`],
    ["Tokens", tokens ? html`<span title=${plural(tokens, "token")}>${shortTokens}</span>` : "–", usage.costUsd ? `Cost ${dollars(usage.costUsd)}` : "No cost reported"],
  ]} />`;
}
