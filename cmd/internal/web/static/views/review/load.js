import { call } from "../../lib/api.js";
import { useLayoutEffect, useState } from "../../lib/view.js";
import { highlighterFor } from "./syntax.js";

/** @import { Change, Diff, Shown, Source } from "./types.js" */
/** @typedef {Diff & {highlight?: import("./syntax.js").Highlighter}} Loaded */

const mostCached = 300;

/** @type {Map<string, Loaded>} */
const cache = new Map();

/**
 * Fetches one file's diff and its highlighter. The last diff stays until the next has come, and `shown` says which it is.
 * @param {Source} source
 * @param {Change & {id?: string}} file with an id, it is not fetched again when only other files have changed
 * @param {number} context
 */
export function useDiff({ projectId, taskId, base, tree }, file, context) {
  const { id, path, oldPath } = file;
  const key = JSON.stringify([projectId, id ?? [base, tree], path, context]);
  const [last, setLast] = useState(/** @type {{diff?: Loaded, shown?: Shown, error?: Error}} */ ({}));
  const [attempt, setAttempt] = useState(0);
  const asked = /** @type {Shown} */ ({ file, base, tree });

  useLayoutEffect(() => {
    if (cache.has(key)) return setLast({ diff: cache.get(key), shown: asked });
    let wanted = true;
    const query = new URLSearchParams({ base, tree, path, context: String(context), ...(oldPath && { oldPath }) });
    // Code without colours is still worth reading.
    Promise.all([call(`/api/tasks/${encodeURIComponent(taskId)}/diff?${query}`, projectId), highlighterFor(path).catch(() => undefined)]).then(
      ([plain, highlight]) => {
        const diff = { ...plain, highlight };
        cache.set(key, diff);
        if (cache.size > mostCached) cache.delete([...cache.keys()][0]);
        if (wanted) setLast({ diff, shown: asked });
      },
      (error) => wanted && setLast({ error }),
    );
    return () => {
      wanted = false;
    };
  }, [key, attempt]);

  const { diff, shown } = cache.has(key) ? { diff: cache.get(key), shown: asked } : last;
  return { diff, shown, error: last.error, retry: () => setAttempt(attempt + 1) };
}
