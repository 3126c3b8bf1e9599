// The server's replies about tasks, as far as the page reads them.

/** @typedef {{error: string, code: string, hint?: string}} Failure */
/** @typedef {Failure & {actions: string[]}} Withheld */
/** @typedef {{command: string, why: string}} Step */
/** @typedef {{standing: string, why?: string}} Standing */
/** @typedef {{actions: string[], withheld?: Withheld[], next: Step[]}} Offer */
/** @typedef {TaskRecord & Standing & Offer & TaskFindings} Task */

/**
 * @typedef {object} TaskFindings
 * @property {string} [needs]
 * @property {string} [advice]
 * @property {string} [agentModel] the model that its agent runs on, whereas `model` is only what was asked for
 * @property {Usage} [spent] by its runs and its reviewers
 * @property {string} [whyNoChecks]
 * @property {{says: string, whole: boolean, gone?: string[], moreGone?: number}} [remains] what is left of it, once it is cleaned
 */

/**
 * @typedef {object} TaskRecord
 * @property {string} id
 * @property {string} title
 * @property {string} description
 * @property {string} state
 * @property {string} status
 * @property {Evidence} [evidence]
 * @property {string} [summary]
 * @property {string} [notes]
 * @property {string[]} [assumptions]
 * @property {string} [problem]
 * @property {string} [broken]
 * @property {string[]} [blockedBy]
 * @property {string} [agent]
 * @property {string} [executor] where its worker and checks run, if not on this machine
 * @property {string[]} [command]
 * @property {string} model
 * @property {{directories: string[], filesWrite: string[]}} scope
 * @property {string} [sprintId]
 * @property {string} [rivalry]
 * @property {string} [retryOf]
 * @property {boolean} [here]
 * @property {string} path
 * @property {string} branch
 * @property {string} baseline
 * @property {string} [onto] the commit from which it is to start, if that is fixed
 * @property {string} target
 * @property {{branch: string, on?: string}} [published]
 * @property {PullRequest} [pullRequest]
 * @property {{repository: string, number: number, url: string, author: string}} [issue]
 * @property {boolean} stale for any of the next three reasons
 * @property {boolean} [edited]
 * @property {boolean} [checksChanged]
 * @property {string[]} [staleOn]
 * @property {boolean} dirty
 * @property {Size} size
 * @property {Run[]} [runs]
 * @property {Request[]} [requests]
 * @property {Comment[]} [comments]
 * @property {Opinion[]} [opinions]
 * @property {string} updatedAt
 */

/**
 * @typedef {object} PullRequest
 * @property {number} [number] missing if the branch is only pushed
 * @property {string} [url]
 * @property {"pushed" | "open" | "merged" | "closed"} state
 * @property {boolean} [draft]
 * @property {string} remote
 * @property {string} branch
 * @property {string} base
 * @property {string} [ci]
 * @property {string} [review]
 * @property {PullComment[]} [unsent] the comments that the agent did not get
 * @property {string} [waiting]
 * @property {string} [syncedAt]
 */

/** @typedef {{author: string, text: string, path?: string, line?: number, url?: string}} PullComment */
/** @typedef {{files: number, added: number, removed: number}} Size */
/** @typedef {{inputTokens: number, outputTokens: number, costUsd?: number}} Usage */
/** @typedef {{reviewer: string, problem?: string, usage?: Usage}} Opinion */
/** @typedef {{kind: string, path: string, line?: number, text: string}} Concern */
/** @typedef {{paths: string[], passed: boolean, checks: Check[] | null}} TestEdits how the work fares with the base's tests */

/**
 * @typedef {object} Evidence
 * @property {Check[] | null} checks
 * @property {string[] | null} reasons
 * @property {number} [coverage]
 * @property {string} judgedAt
 * @property {string} [image]
 * @property {string[]} [warnings]
 * @property {Concern[]} [concerns]
 * @property {TestEdits} [testEdits]
 * @property {string} [proof]
 * @property {Opinion} [opinion]
 */

/**
 * @typedef {object} Comment
 * @property {number} id
 * @property {string} path
 * @property {number} line 0 for the whole file
 * @property {string} text
 * @property {string} [excerpt]
 * @property {string} [sentAt]
 * @property {string} [runId] the run in which the agent was given it
 * @property {string} [author] the reviewing agent whose finding this is; the user's own comments have none
 * @property {"blocker" | "note"} [severity]
 * @property {boolean} [fixed]
 */

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {string} command
 * @property {boolean} passed
 * @property {boolean} [flaky]
 * @property {boolean} [failsOnBase]
 * @property {boolean} [cached]
 * @property {string} [ending]
 * @property {string} [output]
 * @property {string} [outputFile] has all of the output, if that lacks its middle
 * @property {number} durationMs
 */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {string} agent
 * @property {string} [version]
 * @property {string} [model]
 * @property {Usage} [usage]
 * @property {string} startedAt
 * @property {string} [endedAt]
 * @property {{kind: string, message: string, output?: string}} [failure]
 */

/**
 * @typedef {object} Request
 * @property {string} id
 * @property {string} taskId
 * @property {"approval" | "question"} kind
 * @property {string} summary
 * @property {string} [reason]
 * @property {string} [command]
 * @property {string} [dir]
 * @property {string[]} [paths]
 * @property {Edit[]} [edits]
 * @property {Field[] | null} questions
 * @property {boolean} [alwaysAsk]
 * @property {boolean} [leavesSandbox]
 * @property {string} [expiresAt]
 * @property {string} status
 * @property {{approved: boolean, reason?: string, answers?: Record<string, string>}} [reply]
 * @property {string} [by]
 */

/** @typedef {{id: string, text: string, options: string[] | null, descriptions?: string[], multiple?: boolean, secret?: boolean}} Field */
/** @typedef {{path: string, kind: string, movedTo?: string, diff: string, leftOut?: number}} Edit */

/**
 * @typedef {object} RunEvent
 * @property {number} sequence
 * @property {string} occurredAt
 * @property {string} type
 * @property {{name?: string, command?: string, status?: string, stream?: string, text?: string, paths?: string[], request?: Request, by?: string}} params
 */

/** @typedef {{name: string, available: boolean, default: boolean, version?: string}} Agent */
