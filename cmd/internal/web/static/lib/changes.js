// A browser opens only six connections to a server, so one tab holds the stream
// of changes and passes it on to the others.
import { Signal } from "./signal.js";
import { followStream } from "./stream.js";

/** @typedef {{connection: "open" | "lost" | "needs token", projectId?: string}} News */

/** The project whose records changed last, or "" if any may have. */
export const changed = new Signal("");
export const connection = new Signal(/** @type {News["connection"]} */ ("open"));

const tabs = new BroadcastChannel("agentdeck-changes");

/** @param {News} news */
function take(news) {
  connection.set(news.connection);
  if (news.projectId !== undefined) changed.set(news.projectId);
}

/** @param {News} news */
function share(news) {
  take(news);
  tabs.postMessage(news);
}

/** Tells every tab of a change that this one has made. The stream tells only of records, and a setting is none. @param {string} projectId */
export const announce = (projectId) => share({ connection: connection.value, projectId });

export function watchChanges() {
  tabs.onmessage = (event) => take(event.data);
  // This stream never ends, so the lock passes on only when this tab closes.
  void navigator.locks.request("agentdeck-changes", () => followStream("/api/changes", {
    onOpen: () => share({ connection: "open", projectId: "" }),
    onData: ({ projectId = "" }) => share({ connection: "open", projectId }),
    onBreak: (status) => share({ connection: status === 401 ? "needs token" : "lost" }),
  }));
}
