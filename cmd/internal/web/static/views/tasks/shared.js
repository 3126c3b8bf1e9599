// What the views of tasks have in common.
import { useResource } from "../../lib/api.js";
import { useKeys } from "../../lib/keys.js";
import { html, useEffect, useRef } from "../../lib/view.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */

/** @param {ProjectOverview[]} projects @param {string} id one that the frame has found among them */
export const projectOf = (projects, id) => /** @type {ProjectOverview} */ (projects.find((project) => project.id === id));

/** @param {{project: ProjectOverview}} props */
export function StartedElsewhere({ project: { startedIn, path } }) {
  return startedIn && html`<small class="prose">The server was started in ${startedIn}. New tasks still start from ${path}, and land on its branch.</small>`;
}

/** Changes whenever git might say something else of the tasks. @param {Task[]} records */
export const versionOf = (records) => records.map((task) => `${task.id} ${task.updatedAt} ${task.why} ${task.needs} ${task.actions}`).join();

/**
 * Fetches a route that asks git, and so may be slow. It asks again only when one
 * of the records has changed, or the user comes back from editing elsewhere.
 * @template T
 * @param {string | null} path null fetches nothing @param {string | undefined} projectId @param {Task[]} records
 * @returns {import("../../lib/api.js").Resource<T>}
 */
export function useFromGit(path, projectId, records) {
  const resource = useResource(path, projectId, { live: false });
  const version = versionOf(records);
  const asked = useRef({ path, version });
  useEffect(() => {
    // A new path has just been fetched anyway.
    if (asked.current.path === path && asked.current.version !== version) resource.reload();
    asked.current = { path, version };
  }, [path, version]);
  return resource;
}

/** Prefers what git said of a task, unless the task has changed since. @param {Task} record @param {Task} [fromGit] */
export const preferGit = (record, fromGit) => (fromGit?.updatedAt === record.updatedAt ? fromGit : record);

/** Lets j and k walk the page's links of class "item". */
export function useItemKeys() {
  /** @param {number} step */
  const move = (step) => () => {
    const items = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("a.item")]);
    const at = items.findIndex((item) => item.closest("li, tr")?.contains(document.activeElement));
    items[Math.max(0, Math.min(items.length - 1, at + step))]?.focus();
  };
  useKeys({ j: move(1), k: move(-1) });
}
