import { post, useAction } from "../../lib/api.js";
import { plural } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";

/** @import { ApiError } from "../../lib/api.js" */
/** @import { Entry } from "./types.js" */

/** Cleans the tasks that have landed. It never discards, so one that holds other work is kept. @param {{projectId: string, entries: Entry[]}} props */
export function CleanLanded({ projectId, entries }) {
  const { busy, run } = useAction();
  const [tally, setTally] = useState({ of: 0, cleaned: /** @type {string[]} */ ([]), refusals: /** @type {ApiError[]} */ ([]) });
  const landed = entries.filter(({ now: { task } }) => task.standing === "landed" && task.actions.includes("clean")).map(({ id }) => id);

  const clean = () => run(async () => {
    setTally({ of: landed.length, cleaned: [], refusals: [] });
    for (const id of landed) {
      await post(`/api/tasks/${id}/clean-worktree`, projectId).then(
        () => setTally((last) => ({ ...last, cleaned: [...last.cleaned, id] })),
        (error) => setTally((last) => ({ ...last, refusals: [...last.refusals, error] })),
      );
    }
  });

  if (landed.length === 0 && tally.of === 0) return null;
  const done = tally.cleaned.length + tally.refusals.length;
  return html`<section class="card stack" aria-label="Cleaning">
    ${(busy || landed.length > 0) && html`<div class="row">
      <p class="grow muted">Cleaning removes a task's worktree and branch. Restore, on the task's page, brings them back.</p>
      <button class="button" aria-disabled=${busy} onClick=${clean}>
        ${busy ? `Cleaning ${Math.min(done + 1, tally.of)} of ${tally.of}…` : `Clean ${plural(landed.length, "landed task")}`}
      </button>
    </div>`}
    ${!busy && tally.cleaned.length > 0 && html`<p class="note good" role="status">Cleaned ${plural(tally.cleaned.length, "task")}.</p>`}
    ${tally.refusals.map((error) => html`<${ErrorNote} error=${error} />`)}
  </section>`;
}
