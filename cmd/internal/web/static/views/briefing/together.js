import { post, useAction } from "../../lib/api.js";
import { plain, sentence, visible } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { withheldFor, WithheldNotes } from "../../lib/standing.js";
import { html } from "../../lib/view.js";
import { Progress } from "../land/progress.js";

/** @import { Entry, Together as Trial } from "./types.js" */

/** The tasks with these ids, each with the tree that the page shows. @param {Entry[]} entries @param {string[]} ids */
export function shownAmong(entries, ids) {
  return entries.flatMap(({ id, review, changed, leftOut }) => (ids.includes(id) && review && !changed && !leftOut ? { id, tree: review.tree } : []));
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
  const check = () => run(() => post("/api/briefing/check", projectId, { tasks: shownAmong(entries, together.tasks) }));
  // Whoever may land one of the tasks may check them all.
  const fit = together.unchecked ? entries.filter(({ id }) => together.fit?.includes(id)).map(({ now }) => now.task) : [];
  const mayCheck = fit.some(({ actions }) => actions.includes("land"));
  return html`<div class="stack tight">
    <div class="row">
      <span class="br-outcome ${toneOf(together)}" data-outcome=${together.outcome}>${sentence(visible(together.summary))}</span>
      ${mayCheck && html`<button class="button small" aria-disabled=${busy || behind} onClick=${() => behind || check()}>
        Check them together
      </button>`}
    </div>
    <${WithheldNotes} withheld=${fit.flatMap((task) => withheldFor(task, "land")).slice(0, 1)} />
    ${busy && html`<${Progress} projectId=${projectId} doing="check" title="Checking them together" />`}
    <${ErrorNote} error=${error} />
    ${together.checks.filter(({ passed, output }) => !passed && output).map(({ name, output = "" }) => html`<details key=${name}>
      <summary>Output of check ${name}</summary><pre class="code" tabindex="0">${plain(output)}</pre>
    </details>`)}
  </div>`;
}
