// A browser opens only six connections to a server, so one tab holds the stream
// of changes and passes it on to the others.
import { Signal } from "./signal.js";

/** The project whose records changed last, or "" if any may have. */
export const changed = new Signal("");
export const online = new Signal(true);

const tabs = new BroadcastChannel("agentdeck-changes");

/** @typedef {{online: boolean, projectId?: string}} News */

/** @param {News} news */
function take(news) {
  online.set(news.online);
  if (news.projectId !== undefined) changed.set(news.projectId);
}

/** @param {News} news */
function share(news) {
  take(news);
  tabs.postMessage(news);
}

function listen() {
  const stream = new EventSource("/api/changes");
  stream.onopen = () => share({ online: true, projectId: "" });
  stream.onmessage = (event) => share({ online: true, projectId: JSON.parse(event.data).projectId ?? "" });
  stream.onerror = () => {
    stream.close();
    share({ online: false });
    setTimeout(listen, 1000);
  };
}

export function watchChanges() {
  tabs.onmessage = (event) => take(event.data);
  // The lock is never released, so it passes on when this tab closes.
  void navigator.locks.request("agentdeck-changes", () => new Promise(listen));
}
