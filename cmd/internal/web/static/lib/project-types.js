// The server's replies about projects, as far as the page reads them.

/** @import { Request, Task } from "./types.js" */

/** @typedef {{id: string, name: string, path: string, current: boolean, startedIn?: string, problem?: string}} Project */
/** @typedef {{kind: string, key: string, taskId?: string, requestId?: string, sprintId?: string}} Need */
/** @typedef {Project & {tasks: Task[], requests: Request[], needs: Need[], mayAutoApprove: boolean, checkpoint?: {phase: string, taskIds?: string[]}, awaitsGit?: boolean}} ProjectOverview */
