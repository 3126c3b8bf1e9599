import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";
import { placeOf } from "./code.js";
import { fileAskedFor } from "./position.js";

/**
 * Leads to a file in the whole diff, because the changes since the last look may lack it.
 * @param {{projectId: string, taskId: string, path: string, line?: number}} props
 */
export function FileLink({ projectId, taskId, path, line }) {
  const href = `${link(projectId, "tasks", taskId, "review")}?${new URLSearchParams({ file: path })}`;
  return html`<a class="mono" href=${href} onClick=${() => fileAskedFor.set({ taskId, path })}>${placeOf({ path, line })}</a>`;
}
