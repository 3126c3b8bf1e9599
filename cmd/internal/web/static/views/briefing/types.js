// The server's briefing, as far as the page reads it.

/** @import { Check, Step, Task, Usage } from "../../lib/types.js" */
/** @import { Review } from "../review/types.js" */

/** @typedef {{id: string, title: string, standing: string, why?: string}} Mention */

/**
 * @typedef {object} Together
 * @property {"passed" | "merged" | "failed" | "unknown"} outcome
 * @property {string} summary
 * @property {boolean} [targetFails]
 * @property {string} [unchecked] why the checks have not run on these tasks together
 * @property {string[]} tasks all that were tried
 * @property {string[]} [fit]
 * @property {{task: string, kind: string, with?: string[], why: string}[]} [leftOut]
 * @property {Check[]} checks
 */

/**
 * @typedef {object} BriefedTask
 * @property {string} id
 * @property {Task} task
 * @property {Review} [review] missing while the task has no work that stands still
 * @property {boolean} unread
 * @property {boolean} partlyRead
 * @property {boolean} over it has landed, is published or is closed
 * @property {string} [obstacle] why it is left out although it has passed
 * @property {string} [excepted] why it is left out by the user's choice
 * @property {string[]} [fittedTo]
 */

/**
 * @typedef {object} Briefing
 * @property {string[]} sprints
 * @property {number} loose how many tasks are in none of the sprints
 * @property {string} [title]
 * @property {number} [durationMs]
 * @property {Record<string, number>} counts
 * @property {Usage} usage
 * @property {string[]} warnings
 * @property {Together} [together]
 * @property {Mention[]} decide
 * @property {Mention[]} failed
 * @property {Mention[]} passed
 * @property {Mention[]} published
 * @property {Mention[]} unfinished
 * @property {BriefedTask[]} tasks
 * @property {Step[]} next
 */

/**
 * A task on the page.
 * @typedef {object} Entry
 * @property {string} id
 * @property {BriefedTask} now how it stands
 * @property {Review} [review] its work as the page shows it
 * @property {boolean} changed its work is no longer that
 * @property {boolean} unread
 * @property {boolean} leftOut the user has left it out by name
 */
