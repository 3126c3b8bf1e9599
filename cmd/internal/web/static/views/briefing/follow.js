// A briefing of many tasks is slow to make. Marking a task as read changes its record, but nothing that
// the page does not know. So the news of changes that comes with a mark waits until the reader pauses.
import { changed } from "../../lib/changes.js";
import { useEffect, useRef } from "../../lib/view.js";

/** How soon after a mark the server tells of it. */
const echoMs = 500;
/** Such news may be of another change too, so it is put off and never dropped. */
const pauseMs = 10_000;

/** Reloads when the project's records change. @param {string} projectId @param {() => void} reload */
export function useFollowing(projectId, reload) {
  const quietUntil = useRef(0);
  const timer = useRef(0);
  const reloadNow = () => {
    clearTimeout(timer.current);
    timer.current = 0;
    reload();
  };
  useEffect(() => {
    const unsubscribe = changed.subscribe((id) => {
      if (id && id !== projectId) return;
      if (performance.now() >= quietUntil.current) return reloadNow();
      clearTimeout(timer.current);
      timer.current = setTimeout(reloadNow, pauseMs);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer.current);
    };
  }, [projectId]);

  return {
    /** Reloads now, if that was put off. */
    catchUp: () => void (timer.current && reloadNow()),
    /** @param {() => Promise<void>} mark is refused if the page is behind */
    async quietly(mark) {
      quietUntil.current = Infinity;
      await mark().catch((refusal) => {
        quietUntil.current = 0;
        reloadNow();
        throw refusal;
      });
      quietUntil.current = performance.now() + echoMs;
    },
  };
}
