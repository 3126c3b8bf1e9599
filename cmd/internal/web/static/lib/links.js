/** The address of a project's view: link(id, "tasks", taskId, "review"). @param {string} projectId @param {string[]} rest */
export function link(projectId, ...rest) {
  return `#/p/${[projectId, ...rest].filter(Boolean).map(encodeURIComponent).join("/")}`;
}

/** Undoes percent-encoding. Text with a mistyped escape stays as it is. @param {string} text */
export function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
