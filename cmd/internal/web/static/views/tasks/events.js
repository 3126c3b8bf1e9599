// A run's events: those so far, and then live.
import { address } from "../../lib/api.js";
import { followStream } from "../../lib/stream.js";
import { useEffect, useState } from "../../lib/view.js";

/** @import { RunEvent } from "../../lib/types.js" */

/** They are undefined until the first have come. @param {string} projectId @param {string} runId */
export function useRunEvents(projectId, runId) {
  const [events, setEvents] = useState(/** @type {RunEvent[] | undefined} */ (undefined));
  useEffect(() => {
    /** @type {RunEvent[]} */
    const all = [];
    let reading = new AbortController();
    let drawing = 0;
    const draw = () => {
      drawing = 0;
      setEvents([...all]);
    };
    /** @param {RunEvent} event */
    const onData = (event) => {
      all.push(event);
      drawing ||= setTimeout(draw, 50);
    };
    // A hidden tab gives its connection back, since a browser allows only six.
    const connect = () => {
      reading.abort();
      if (document.hidden) return;
      reading = new AbortController();
      const { signal } = reading;
      // A run may have no events at all.
      void followStream(address(`/api/runs/${runId}/events`, projectId), { onData, signal, lastId: all.at(-1)?.sequence }).then(() => signal.aborted || draw());
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      reading.abort();
      clearTimeout(drawing);
      document.removeEventListener("visibilitychange", connect);
    };
  }, [projectId, runId]);
  return events;
}
