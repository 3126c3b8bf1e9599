// What the landing panel's controls do. Each names the trees or the landing that were on the screen.
import { post, useAction } from "../../lib/api.js";
import { changed, connection } from "../../lib/changes.js";
import { useSignal } from "../../lib/signal.js";
import { useEffect, useState } from "../../lib/view.js";

/** @import { Request } from "./plan.js" */
/** @import { LandOptions, LastLanding, Remedy, ShownTask } from "./types.js" */

/** The remedies that plan the landing again, with these options more. @type {Record<string, LandOptions>} */
const optionsFor = {
  "land-force": { force: true },
  "land-only-new": { onlyNew: true },
  "land-again": { again: true },
  "land-squash": { squash: true },
};

/** The remedies that ask for an option first. @type {Record<string, Request["asks"]>} */
const asksFor = { "land-branch": "branch", "land-message": "message" };

/** @param {{task: {id: string, path: string}, changed: boolean, conflicts: string[], handedOver: boolean}} updated */
function sayUpdated({ task, changed: isChanged, conflicts, handedOver }) {
  if (handedOver) return `The agent of ${task.id} was asked to resolve the conflicts in ${conflicts.join(", ")}.`;
  if (conflicts.length > 0) return `Task ${task.id} was updated, and the conflicts are yours to resolve.`;
  return isChanged ? `Task ${task.id} was updated. It is judged again when it lands.` : `Task ${task.id} had nothing to take in.`;
}

/** Changes one task, and says what came of it. @param {string} projectId @param {Remedy} remedy @param {ShownTask} task */
async function changeTask(projectId, { action, path, target }, { id, tree }) {
  const route = `/api/tasks/${id}/update`;
  if (action === "undo-update" || action === "redo-update") {
    await post(`${route}/undo`, projectId, { tree });
    if (action === "redo-update") return `Task ${id} is as it was before its update was undone.`;
    return `Task ${id} is as it was before its last update. “Redo the update” brings back what it held just now.`;
  }
  if (path) {
    const side = action === "keep-task" ? "task" : "target";
    await post(`${route}/choose`, projectId, { tree, path, side });
    return `Task ${id} now has ${path} as the ${side} had it.`;
  }
  return sayUpdated(await post(route, projectId, { tree, target, resolve: action === "update-resolve" }));
}

/** @param {string} projectId @param {() => void} onBegin is called before anything is sent */
export function useLandingSteps(projectId, onBegin) {
  const { busy, error, run, clear } = useAction();
  const isConnected = useSignal(connection) === "open";
  useEffect(() => {
    if (isConnected) clear(); // that the server has stopped is no longer so
  }, [isConnected]);
  const [doing, setDoing] = useState("");
  const [news, setNews] = useState("");
  const [planning, setPlanning] = useState(/** @type {Request & {key: number} | null} */ (null));
  const plan = (/** @type {Request} */ request) => setPlanning((last) => ({ ...request, key: (last?.key ?? 0) + 1 }));

  /** @param {string} what @param {() => Promise<string | void>} work gives the sentence to show afterwards */
  const begin = (what, work) => run(async () => {
    onBegin();
    setPlanning(null);
    setDoing(what);
    setNews("");
    // A refusal may mean that the page is out of date.
    setNews((await work().finally(() => changed.set(projectId))) ?? "");
  });

  /** @param {Remedy} remedy @param {Request} request the landing to which it is a remedy */
  const applyRemedy = (remedy, { tasks, options }) => {
    const { action } = remedy;
    const named = tasks.filter(({ id }) => remedy.tasks?.includes(id));
    if (action === "land-rest") return plan({ tasks: named, options });
    if (action === "land-branch" && remedy.target) return plan({ tasks, options: { ...options, branch: remedy.target } });
    if (action.startsWith("land-")) return plan({ tasks, options: { ...options, ...optionsFor[action] }, asks: asksFor[action] });
    if (action === "resolve") return begin("resolve", async () => void (await post("/api/land/resolve", projectId, { tasks })));
    return begin("update", () => changeTask(projectId, remedy, named[0]));
  };

  return {
    busy, error, clear, news, planning, plan, applyRemedy,
    doing: busy ? doing : "",
    closePlan: () => setPlanning(null),
    land: (/** @type {object} */ body) => begin("land", async () => void (await post("/api/land", projectId, body))),
    undo: (/** @type {LastLanding} */ { branch, after, tasks }) => begin("undo", async () => {
      await post("/api/land/undo", projectId, { branch, after });
      return `Took ${tasks.join(", ")} back off ${branch}.`;
    }),
  };
}
