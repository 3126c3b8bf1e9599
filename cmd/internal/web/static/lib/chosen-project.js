/** @import { ProjectOverview } from "./project-types.js" */

const chosenKey = "agentdeck.project";

/** @param {string} projectId */
export const chooseProject = (projectId) => sessionStorage.setItem(chosenKey, projectId);

/** The project that views of all projects keep at hand: the one that this tab showed last, or else the server's own. @param {ProjectOverview[]} projects */
export function chosenProject(projects) {
  const chosen = sessionStorage.getItem(chosenKey);
  return projects.find(({ id }) => id === chosen) ?? projects.find(({ current }) => current) ?? projects.at(0);
}
