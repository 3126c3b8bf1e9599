// A run's events: those so far, and then live.
import { address } from "../../lib/api.js";
import { useEffect, useState } from "../../lib/view.js";

/** @import { RunEvent } from "../../lib/types.js" */

/** @param {string} projectId @param {string} runId */
export function useRunEvents(projectId, runId) {
  const [events, setEvents] = useState(/** @type {RunEvent[]} */ ([]));
  useEffect(() => {
    /** @type {RunEvent[]} */
    const all = [];
    /** @type {EventSource | undefined} */
    let stream;
    let [ended, drawing, retrying] = [false, 0, 0];
    const draw = () => {
      drawing = 0;
      setEvents([...all]);
    };
    // A hidden tab gives its connection back, since a browser allows only six.
    const connect = () => {
      stream?.close();
      clearTimeout(retrying);
      if (ended || document.hidden) return;
      const source = (stream = new EventSource(address(`/api/runs/${runId}/events`, projectId)));
      source.onmessage = ({ data }) => {
        const event = JSON.parse(data);
        if (event.sequence > (all.at(-1)?.sequence ?? 0)) all.push(event);
        drawing ||= setTimeout(draw, 50);
      };
      source.onerror = () => source.readyState === EventSource.CLOSED && (retrying = setTimeout(connect, 3000));
      source.addEventListener("end", () => {
        ended = true;
        source.close();
      });
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      ended = true;
      connect();
      clearTimeout(drawing);
      document.removeEventListener("visibilitychange", connect);
    };
  }, [projectId, runId]);
  return events;
}
