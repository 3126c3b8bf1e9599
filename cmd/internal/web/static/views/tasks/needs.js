// What the server says waits for the user, and how a tab in the background says so.
import { link } from "../../lib/links.js";
import { useEffect, useRef } from "../../lib/view.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @typedef {ReturnType<typeof describe>} Need */

/** Joins a need to the records that it names. @param {ProjectOverview} project @param {import("../../lib/project-types.js").Need} need */
function describe(project, { kind, key, taskId = "", requestId, sprintId }) {
  const task = project.tasks.find(({ id }) => id === taskId);
  const request = project.requests.find(({ id }) => id === requestId);
  const headline = {
    request: request?.kind === "approval" ? "Approval needed" : "A question for you",
    checkpoint: `${sprintId} waits at its ${project.checkpoint?.phase} checkpoint`,
    pull: "A pull request needs you",
    failure: "A task failed",
  }[kind] ?? "Ready for review";
  const href = sprintId ? link(project.id, "sprints", sprintId) : link(project.id, "tasks", taskId);
  return { kind, key: `${project.id} ${key}`, headline, href, project, task, request };
}

/** @param {ProjectOverview[]} projects */
export const needsOf = (projects) => projects.flatMap((project) => project.needs.map((need) => describe(project, need)));

/** Puts each new need after those that are shown already, so that it pushes none of them away. @param {Need[]} needs */
export function useArrivalOrder(needs) {
  const order = useRef(/** @type {string[]} */ ([]));
  const byKey = new Map(needs.map((need) => [need.key, need]));
  order.current = [...new Set([...order.current, ...byKey.keys()])].filter((key) => byKey.has(key));
  return order.current.flatMap((key) => byKey.get(key) ?? []);
}

const mayNotify = () => "Notification" in window && Notification.permission === "granted";

/** @param {Need} need */
function notify({ key, headline, href, project, task }) {
  // The tag makes one notification of those that several tabs send.
  const note = new Notification(headline, { tag: key, body: task ? `${project.name}: ${task.title}` : project.name, icon: "icon.svg" });
  note.onclick = () => {
    location.hash = href;
    focus();
  };
}

/**
 * Counts the needs in the tab's title, and announces those that arise while the user is elsewhere.
 * @param {Need[] | undefined} needs undefined until they are known
 */
export function useAttention(needs) {
  const known = useRef(/** @type {Set<string> | null} */ (null));
  useEffect(() => {
    if (!needs) return;
    document.title = `${needs.length ? `(${needs.length}) ` : ""}AgentDeck Focus`;
    const announce = known.current && mayNotify() && !document.hasFocus();
    known.current ??= new Set();
    for (const need of needs) {
      if (announce && !known.current.has(need.key)) notify(need);
      known.current.add(need.key);
    }
  }, [needs]);
}
