import { post, useAction } from "../../lib/api.js";
import { plain, sentence, visible } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { withheldFor, WithheldNotes } from "../../lib/standing.js";
import { html } from "../../lib/view.js";
import { useUntilAnswered } from "../land/answered.js";
import { Progress } from "../land/progress.js";

/** @import { Entry, Together as Trial } from "./types.js" */

/**
 * The tasks with these ids, each with the tree that the page shows. They keep the order of the ids,
 * in which they were tried: of two tasks that clash, the later is blamed and its agent asked.
 * @param {Entry[]} entries @param {string[]} ids
 */
export function shownAmong(entries, ids) {
  return ids.flatMap((id) => {
    const entry = entries.find((one) => one.id === id);
    return entry?.review && !entry.changed && !entry.leftOut ? { id, tree: entry.review.tree } : [];
  });
}

/** @param {Trial} together */
function toneOf({ outcome, leftOut }) {
  if (outcome === "failed") return "bad";
  return outcome === "passed" && !leftOut ? "good" : "warn";
}

/**
 * How the passing tasks fare as one tree. Looking runs no check, so there is a button for that.
 * @param {{projectId: string, together: Trial, entries: Entry[], behind: boolean}} props
 */
export function Together({ projectId, together, entries, behind }) {
  const { busy, error, run } = useAction();
  const isChecking = Boolean(useUntilAnswered(busy ? "check" : "", together)) && !error;
  const check = () => run(() => post("/api/briefing/check", projectId, { tasks: shownAmong(entries, together.tasks) }));
  // Whoever may land one of the tasks may check them all.
  const fit = together.unchecked ? entries.filter(({ id }) => together.fit?.includes(id)).map(({ now }) => now.task) : [];
  const mayCheck = fit.some(({ actions }) => actions.includes("land"));
  return html`<div class="stack tight">
    <div class="row">
      <span class="br-outcome ${toneOf(together)}" data-outcome=${together.outcome}>${sentence(visible(together.summary))}</span>
      ${mayCheck && html`<button class="button small" aria-disabled=${isChecking || behind} onClick=${() => isChecking || behind || check()}>
        Check them together
      </button>`}
    </div>
    <${WithheldNotes} withheld=${fit.flatMap((task) => withheldFor(task, "land")).slice(0, 1)} />
    ${isChecking && html`<${Progress} projectId=${projectId} doing="check" title="Checking them together" />`}
    <${ErrorNote} error=${error} />
    ${together.checks.filter(({ passed, output }) => !passed && output).map(({ name, output = "" }) => html`<details key=${name}>
      <summary>Output of check ${name}</summary><pre class="code" tabindex="0">${plain(output)}</pre>
    </details>`)}
  </div>`;
}
