// An address may name a task as "1-2" or a sprint as "sprint-1", as a command may. The views compare ids, so they get whole ones.
import { useResource } from "./api.js";
import { link } from "./links.js";
import { useEffect } from "./view.js";

/** How each kind of id looks when it is whole. Only the server knows what any other stands for. */
const number = "(\\d{3}|[1-9]\\d{3,})";
const wholeIds = { tasks: new RegExp(`^${number}-${number}$`), sprints: new RegExp(`^sprint-${number}$`) };

/**
 * Replaces a short id in the address with the whole one. The view must wait while isShort is true.
 * @param {Record<string, string>} params those of the address
 */
export function useWholeId({ projectId, taskId, sprintId }) {
  const kind = taskId ? "tasks" : "sprints";
  const id = taskId ?? sprintId;
  const isShort = Boolean(id) && !wholeIds[kind].test(id);
  /** @type {import("./api.js").Resource<{id: string}>} */
  const { data, error } = useResource(isShort ? `/api/${kind}/${encodeURIComponent(id)}` : null, projectId);
  useEffect(() => {
    if (data) location.replace(location.hash.replace(/^#\/?p\/[^/]+\/[^/]+\/[^/?]+/, link(projectId, kind, data.id)));
  }, [data?.id]);
  // Each view has its own words for what is not there.
  return { isShort: isShort && error?.code !== "not_found", error };
}
