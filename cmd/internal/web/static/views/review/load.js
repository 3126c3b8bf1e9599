import { call } from "../../lib/api.js";
import { useLayoutEffect, useState } from "../../lib/view.js";
import { highlighterFor } from "./syntax.js";

/** @import { Change, Diff, Source } from "./types.js" */
/** @typedef {Diff & {highlight?: import("./syntax.js").Highlighter}} Loaded */

const mostCached = 300;

/** @type {Map<string, Loaded>} */
const cache = new Map();

/**
 * Fetches one file's diff and its highlighter. The last diff stays until the next has come.
 * @param {Source} source
 * @param {Change & {id?: string}} file with an id, it is not fetched again when only other files have changed
 * @param {number} context
 */
export function useDiff({ projectId, taskId, base, tree }, { id, path, oldPath }, context) {
  const key = JSON.stringify([projectId, id ?? [base, tree], path, context]);
  const [last, setLast] = useState(/** @type {{diff?: Loaded, error?: Error}} */ ({}));
  const [attempt, setAttempt] = useState(0);

  useLayoutEffect(() => {
    if (cache.has(key)) return setLast({ diff: cache.get(key) });
    let wanted = true;
    const query = new URLSearchParams({ base, tree, path, context: String(context), ...(oldPath && { oldPath }) });
    // Code without colours is still worth reading.
    Promise.all([call(`/api/tasks/${encodeURIComponent(taskId)}/diff?${query}`, projectId), highlighterFor(path).catch(() => undefined)]).then(
      ([plain, highlight]) => {
        const diff = { ...plain, highlight };
        cache.set(key, diff);
        if (cache.size > mostCached) cache.delete([...cache.keys()][0]);
        if (wanted) setLast({ diff });
      },
      (error) => wanted && setLast({ error }),
    );
    return () => {
      wanted = false;
    };
  }, [key, attempt]);

  return { diff: cache.get(key) ?? last.diff, error: last.error, retry: () => setAttempt(attempt + 1) };
}
