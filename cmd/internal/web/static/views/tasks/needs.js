// What waits for the user, and how a tab in the background says so.
import { link } from "../../lib/links.js";
import { useEffect, useRef } from "../../lib/view.js";

/** @import { ProjectOverview, Request, Task } from "../../lib/types.js" */

/**
 * @typedef {object} Need
 * @property {"request" | "checkpoint" | "failure" | "finished"} kind
 * @property {string} key differs for each time that the user is needed
 * @property {string} headline
 * @property {string} href
 * @property {ProjectOverview} project
 * @property {Task} [task]
 * @property {Request} [request]
 */

/** @param {Task} task */
export const failed = (task) => ["FAILED", "WORKTREE_FAILED", "CLEANUP_FAILED"].includes(task.state);

/** @param {Task} task */
export const active = (task) => ["CREATING_WORKTREE", "RUNNING", "AWAITING_INPUT"].includes(task.state);

/** @param {ProjectOverview} project @returns {Generator<Need>} */
function* needsIn(project) {
  const { id, tasks, requests, checkpoint } = project;
  for (const request of requests) {
    const task = tasks.find((task) => task.id === request.taskId);
    const headline = request.kind === "approval" ? "Approval needed" : "A question for you";
    yield { kind: "request", key: `${id} ${request.id}`, headline, href: link(id, "tasks", request.taskId), project, task, request };
  }
  if (checkpoint) {
    const { sprintId, phase } = checkpoint;
    const headline = `${sprintId} waits at the ${phase.toLowerCase()} checkpoint`;
    yield { kind: "checkpoint", key: `${id} ${sprintId} ${phase}`, headline, href: link(id, "sprints", sprintId), project };
  }
  const retried = new Set(tasks.map((task) => task.retryOf));
  for (const task of tasks) {
    const need = { key: `${id} ${task.id} ${task.state} ${task.runs?.length}`, href: link(id, "tasks", task.id), project, task };
    if (task.state === "REVIEW") yield { ...need, kind: "finished", headline: "Ready for review" };
    // Whoever retried a task has dealt with its failure.
    else if (failed(task) && !retried.has(task.id)) yield { ...need, kind: "failure", headline: "A task failed" };
  }
}

/** @param {ProjectOverview[]} projects */
export const needsOf = (projects) => projects.flatMap((project) => [...needsIn(project)]);

export const mayNotify = () => "Notification" in window && Notification.permission === "granted";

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
