// The records do not show an edit or a landing by hand, so the views of all projects ask git too.
import { atWork } from "../../lib/standing.js";
import { useMemo, useRef } from "../../lib/view.js";
import { preferGit, useFromGit, versionOf } from "./shared.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */
/** @import { Task } from "../../lib/types.js" */

/** What git says of a running task would be out of date at once. @param {Task} task */
const isAtRest = (task) => !atWork(task) && task.standing !== "waiting";

/**
 * Takes git's word for each task that has not changed since, and for what that task needs.
 * @param {ProjectOverview} project from the records @param {ProjectOverview} [fromGit]
 * @returns {ProjectOverview}
 */
function join(project, fromGit) {
  if (!fromGit) return { ...project, awaitsGit: project.tasks.some(isAtRest) };
  const examined = new Map(fromGit.tasks.map((task) => [task.id, task]));
  const tasks = project.tasks.map((task) => (isAtRest(task) ? preferGit(task, examined.get(task.id)) : task));
  const replaced = new Set(tasks.filter((task) => task === examined.get(task.id)).map((task) => task.id));
  const needs = [...project.needs.filter(({ taskId = "" }) => !replaced.has(taskId)), ...fromGit.needs.filter(({ taskId = "" }) => replaced.has(taskId))];
  return { ...project, tasks, needs, problem: project.problem ?? fromGit.problem };
}

/**
 * Adds to the records what git says. Git is asked only while asksGit is true, and its last answer is kept until a task changes.
 * @param {ProjectOverview[] | undefined} records @param {boolean} asksGit
 */
export function useExamined(records, asksGit) {
  const atRest = records?.flatMap((project) => project.tasks.filter(isAtRest)) ?? [];
  const path = asksGit && atRest.length > 0 ? "/api/overview?git=1" : null;
  /** @type {import("../../lib/api.js").Resource<ProjectOverview[]>} */
  const { data } = useFromGit(path, undefined, atRest);

  const version = versionOf(atRest);
  const last = useRef({ data, version });
  if (data || last.current.version !== version) last.current = { data, version };
  const answer = last.current.data;
  return useMemo(() => records?.map((project) => join(project, answer?.find(({ id }) => id === project.id))), [records, answer]);
}
