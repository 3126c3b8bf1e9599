// What the agents made of the clashes: each resolution's own diff, from the conflict markers to the result.
import { plural, sentence, visible } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";
import { Diff } from "../review/diff.js";

/** @import { Change } from "../review/types.js" */
/** @import { Resolved } from "./types.js" */

const mostFiles = 20;

/** @param {{projectId: string, resolution: Resolved["resolutions"][number], files: Change[]}} props */
function Resolution({ projectId, resolution, files }) {
  const { task, why, from, after } = resolution;
  const source = { projectId, taskId: task, base: from, tree: after.tree };
  return html`<div class="note good">
      <strong>Resolved: ${visible(why)}</strong>
      <p>Nothing has landed yet. This is what the agent changed in <a href=${link(projectId, "tasks", task, "review")}>${task}</a>.</p>
    </div>
    ${files.slice(0, mostFiles).map((file) => html`<div key=${file.path} class="land-file">
      <p class="mono">${file.oldPath && `${visible(file.oldPath)} → `}${visible(file.path)}</p>
      <${Diff} source=${source} file=${file} />
    </div>`)}
    ${files.length > mostFiles && html`<small>And ${plural(files.length - mostFiles, "more file")}, which the task's review shows.</small>`}`;
}

/** @param {{projectId: string, resolved: Resolved, files?: Change[][]}} props */
export function Resolutions({ projectId, resolved: { resolutions, unresolved }, files = [] }) {
  if (resolutions.length + unresolved.length === 0) return html`<p class="note">There was nothing to resolve.</p>`;
  return html`
    ${resolutions.map((resolution, i) => html`<${Resolution} projectId=${projectId} resolution=${resolution} files=${files[i] ?? []} />`)}
    ${unresolved.map(({ why, problem }) => html`<div class="note bad"><strong>${visible(sentence(why))}</strong><p>${visible(sentence(problem))}</p></div>`)}`;
}
