// The server's replies about reviews, as far as the page reads them.

/** @import { Check, Concern, Size, Step, Task } from "../../lib/types.js" */

/** @typedef {{path: string, oldPath: string, status: string, added: number, removed: number, binary: boolean, oldMode?: string, newMode?: string}} Change */
/** @typedef {{base: string, tree: string}} Ends */
/** @typedef {Change & {id: string, inScope: boolean, judges?: boolean, held?: Ends}} File the page sets judges from readFirst, and held from a draft */
/** @typedef {Ends & {file: File}} Shown a diff that is on the screen */
/** @typedef {{unread: boolean, summary?: string, notes?: string, assumptions?: string[], commitMessage?: string}} ReviewedTask */

/**
 * @typedef {object} Review
 * @property {Task & ReviewedTask} task
 * @property {{after?: string, summary?: string, notes?: string}[]} accounts
 * @property {string} account changes with the accounts, and with the commits' messages
 * @property {string} baseline
 * @property {string} base
 * @property {string} tree
 * @property {{sha: string, subject: string, body?: string}[]} commits
 * @property {File[]} files
 * @property {Check[] | null} checks
 * @property {Concern[]} concerns
 * @property {string[]} [readFirst]
 * @property {string[]} [prepared]
 * @property {string[]} hidden
 * @property {{path: string, reason: string}[]} unsaved
 * @property {boolean} mayIncludeOthers
 * @property {boolean} sinceLast
 * @property {string[]} [remerged]
 */

/** @typedef {{projectId: string, taskId: string, base: string, tree: string}} Source the two ends of a diff */
/** @typedef {{kind: "context" | "added" | "removed", old?: number, new?: number, text: string, noNewline?: boolean, words?: [number, number][]}} Line */
/** @typedef {{header: string, oldStart: number, newStart: number, lines: Line[]}} Hunk */
/** @typedef {{binary: boolean, truncated: boolean, hunks: Hunk[]}} Diff */
/** @typedef {import("../../lib/types.js").Comment} Comment */

/**
 * @typedef {object} Contender
 * @property {number} rank
 * @property {Task} task
 * @property {string} [behind]
 * @property {string} [sameAs]
 * @property {number} checksPassed
 * @property {number} checksFailed
 * @property {string[]} outOfScope
 * @property {{inputTokens: number, outputTokens: number, costUsd?: number}} usage
 * @property {number} durationMs
 * @property {Size} code the work without its tests and lockfiles
 * @property {string} base
 * @property {string} tree
 */

/** @typedef {{path: string, changes: (Change & {variant: number} | null)[]}} ComparedFile */
/** @typedef {{ranking: Contender[], files: ComparedFile[], next: Step[]}} Comparison */
