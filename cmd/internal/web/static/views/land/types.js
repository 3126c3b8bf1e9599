// What the server says about landing. /api/openapi.json has every field.

/** @import { Check, Concern, Failure, Step } from "../../lib/types.js" */

/** @typedef {{id: string, tree: string}} ShownTask */

/** @typedef {{squash?: boolean, force?: boolean, onlyNew?: boolean, again?: boolean, branch?: string, message?: string}} LandOptions */

/** @typedef {{action: string, tasks?: string[], path?: string, target?: string}} Remedy */

/** @typedef {{what: string, hint?: string, remedies?: Remedy[]}} Obstacle */

/**
 * @typedef {object} Landing
 * @property {string} branch
 * @property {string} before
 * @property {string} after
 * @property {{id: string, title: string, method: string, wentBack?: boolean}[]} tasks
 * @property {Check[]} checks
 * @property {{id: string}[]} [unread]
 * @property {(Concern & {id: string})[]} [concerns]
 * @property {{task: string, message: string, own?: boolean}[]} [commits]
 */

/** @typedef {{neverRead?: boolean, debts?: string[], failures?: string[]}} Cautions */

/** @typedef {{id?: string, landing?: Landing, cautions?: Cautions[], warnings?: string[], obstacles?: Obstacle[]}} Plan */

/** @typedef {{resolutions: {task: string, why: string, from: string, after: {tree: string}}[], unresolved: {task: string, why: string, problem: string}[]}} Resolved */

/**
 * @typedef {object} Outcome
 * @property {string} doing
 * @property {string} endedAt
 * @property {ShownTask[]} tasks
 * @property {LandOptions} options
 * @property {Landing} [landing]
 * @property {Resolved} [resolved]
 * @property {import("../review/types.js").Change[][]} [resolutionFiles]
 * @property {string[]} [warnings]
 * @property {Obstacle[]} [obstacles]
 */

/** @typedef {{branch: string, before: string, after: string, published?: boolean, pull?: Step, tasks: string[], at: string}} LastLanding */

/**
 * @typedef {object} Offer
 * @property {boolean} canLand
 * @property {string} [target]
 * @property {boolean} [landed]
 * @property {boolean} [published]
 * @property {Obstacle[]} [obstacles]
 * @property {Remedy[]} [updates]
 * @property {Failure} [withheld]
 * @property {"land" | "resolve"} [running]
 * @property {Outcome} [outcome]
 * @property {LastLanding} [last]
 */

export {};
