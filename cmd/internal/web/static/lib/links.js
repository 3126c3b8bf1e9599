/** The address of a project's view: link(id, "tasks", taskId, "review"). @param {string} projectId @param {string[]} rest */
export function link(projectId, ...rest) {
  return `#/p/${[projectId, ...rest].map(encodeURIComponent).join("/")}`;
}
