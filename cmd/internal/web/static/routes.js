import { decode } from "./lib/links.js";

/**
 * The views by address. A ":name" step becomes a property of the view, and so
 * does the query. Each is loaded when it is first opened.
 * @type {[pattern: string, load: () => Promise<import("./vendor/preact.js").FunctionComponent<any>>][]}
 */
export const routes = [
  // Reviews
  ["p/:projectId/tasks/:taskId/review", async () => (await import("./views/review/page.js")).ReviewPage],
  ["p/:projectId/tasks/:taskId/compare", async () => (await import("./views/compare.js")).ComparePage],
  ["p/:projectId/review", async () => (await import("./views/briefing/page.js")).BriefingPage],
  ["p/:projectId/sprints/:sprintId/review", async () => (await import("./views/briefing/page.js")).BriefingPage],

  // Tasks
  ["/", async () => (await import("./views/tasks/inbox.js")).Inbox],
  ["/projects", async () => (await import("./views/tasks/projects.js")).Projects],
  ["/p/:projectId", async () => (await import("./views/tasks/board.js")).Board],
  ["/p/:projectId/new", async () => (await import("./views/tasks/create.js")).NewTask],
  ["/p/:projectId/tasks/:taskId", async () => (await import("./views/tasks/task.js")).TaskPage],

  // Sprints
  ["/p/:projectId/sprint", async () => (await import("./views/sprint/page.js")).SprintPage],
  ["/p/:projectId/sprint/directives", async () => (await import("./views/sprint/directives.js")).DirectivesPage],
  ["/p/:projectId/sprints", async () => (await import("./views/sprint/list.js")).SprintsPage],
  ["/p/:projectId/sprints/:sprintId", async () => (await import("./views/sprint/page.js")).SprintPage],
  ["/p/:projectId/history", async () => (await import("./views/history/page.js")).HistoryPage],
  ["/p/:projectId/memory", async () => (await import("./views/memory/memory.js")).MemoryPage],
  ["/p/:projectId/debt", async () => (await import("./views/memory/debt.js")).DebtPage],
  ["/p/:projectId/settings", async () => (await import("./views/settings/page.js")).SettingsPage],
];

/** @param {string} hash */
export function match(hash) {
  const [path, query] = hash.replace(/^#/, "").split("?");
  const steps = path.split("/").filter(Boolean);
  for (const [pattern, load] of routes) {
    const wanted = pattern.split("/").filter(Boolean);
    if (wanted.length !== steps.length || wanted.some((step, i) => step[0] !== ":" && step !== steps[i])) continue;
    const named = wanted.flatMap((step, i) => (step[0] === ":" ? [[step.slice(1), decode(steps[i])]] : []));
    /** @type {Record<string, string>} */
    const params = { ...Object.fromEntries(new URLSearchParams(query)), ...Object.fromEntries(named) };
    return { path, load, params };
  }
  return { path, params: /** @type {Record<string, string>} */ ({}) };
}
