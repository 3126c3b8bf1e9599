// What the views of tasks have in common.
import { useResource } from "../../lib/api.js";
import { useKeys } from "../../lib/keys.js";
import { useEffect, useRef } from "../../lib/view.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */

/** @param {ProjectOverview[]} projects @param {string} id one that the frame has found among them */
export const projectOf = (projects, id) => /** @type {ProjectOverview} */ (projects.find((project) => project.id === id));

/**
 * Fetches a route that asks git, and so may be slow. It asks again only when one
 * of the records has changed, or the user comes back from editing elsewhere.
 * @template T
 * @param {string} path @param {string} projectId @param {Task[]} records
 * @returns {import("../../lib/api.js").Resource<T>}
 */
export function useFromGit(path, projectId, records) {
  const resource = useResource(path, projectId, { live: false });
  const version = records.map((task) => `${task.id} ${task.updatedAt} ${task.why} ${task.actions}`).join();
  const asked = useRef(version);
  useEffect(() => {
    if (asked.current !== version) resource.reload();
    asked.current = version;
  }, [version]);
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
