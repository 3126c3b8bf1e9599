// The briefing itself, with the parts that a terminal prints.
import { dollars, duration, sentence, visible } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { html } from "../../lib/view.js";
import { Mentions } from "./mentions.js";
import { Together } from "./together.js";

/** @import { Children } from "../../lib/view.js" */
/** @import { Briefing, Entry, Mention } from "./types.js" */

/** The counts' fields, and the standing that each counts. */
const standings = {
  working: "working", waiting: "waiting", needsYou: "needs you", open: "open",
  passed: "passed", published: "published", landed: "landed", failed: "failed", stopped: "stopped", closed: "closed",
};

/** @param {Briefing["counts"]} counts @param {number} unread */
function countsInWords(counts, unread) {
  const parts = Object.entries(standings).flatMap(([field, standing]) => (counts[field] ? `${counts[field]} ${standing}` : []));
  return (parts.join(", ") || "None is open") + (unread ? `; ${unread} unread` : "");
}

/** @param {Briefing} briefing */
function costInWords({ usage: { inputTokens, outputTokens, costUsd }, durationMs }) {
  const tokens = inputTokens + outputTokens > 0 && `${inputTokens.toLocaleString("en")} tokens in, ${outputTokens.toLocaleString("en")} out`;
  const spent = [tokens, costUsd && dollars(costUsd)].filter(Boolean).join(", ");
  return (spent || "No agent reported any tokens") + (durationMs ? `; it took ${duration(durationMs)}` : "");
}

/** @param {{label: string, tone?: string, children: Children}} props */
function Row({ label, tone = "", children }) {
  return html`<div data-row=${label}><dt class=${tone}>${label}</dt><dd>${children}</dd></div>`;
}

/** @param {{projectId: string, briefing: Briefing, entries: Entry[], behind: boolean, go: (id: string) => void}} props */
export function Summary({ projectId, briefing, entries, behind, go }) {
  const unread = new Set(entries.filter((entry) => entry.unread).map(({ id }) => id));
  const tasks = new Map(entries.map(({ id, now }) => [id, now.task]));
  /** @param {string} label @param {string} tone @param {Mention[]} mentions @param {(mention: Mention) => string | undefined} whyOf */
  const list = (label, tone, mentions, whyOf) => mentions.length > 0 && html`<${Row} label=${label} tone=${tone}>
    <${Mentions} go=${go} mentions=${mentions.map((mention) => ({ ...mention, why: whyOf(mention), unread: unread.has(mention.id), task: tasks.get(mention.id) }))} />
  <//>`;
  return html`<section class="card flush" aria-label="Briefing"><dl class="br-summary">
    <${Row} label="Tasks">${countsInWords(briefing.counts, unread.size)}<//>
    <${Row} label="Cost">${costInWords(briefing)}<//>
    ${briefing.warnings.map((warning) => html`<${Row} label="Warning" tone="warn"><${Hint} text=${sentence(visible(warning))} /><//>`)}
    ${briefing.together && html`<${Row} label="Together">
      <${Together} projectId=${projectId} together=${briefing.together} entries=${entries} behind=${behind} />
    <//>`}
    ${list("Decide", "warn", briefing.decide, ({ why }) => why)}
    ${list("Failed", "bad", briefing.failed, ({ why }) => why)}
    ${list("Passed", "good", briefing.passed, () => undefined)}
    ${list("Published", "", briefing.published, ({ why }) => why)}
    ${list("Others", "", briefing.unfinished, ({ standing, why }) => (why ? `${standing}: ${why}` : standing))}
  </dl></section>`;
}
