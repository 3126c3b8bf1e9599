// The server's replies about sprints, as far as the page reads them.

/** @import { Check, Offer, Run, Standing, Task } from "../../lib/types.js" */

/** @typedef {Task & {dependencies: string[] | null, stackedOn?: string[], priority: string, debtId?: string}} SprintTask */
/** @typedef {Run & {taskId: string, attempt: number, verdict?: string}} SprintRun */
/** @typedef {{phase: string, status: "pending" | "approved" | "rejected", at: string, taskIds?: string[]}} Checkpoint */
/** @typedef {{taskId: string, blocks?: string[], remedy: string}} Setback */
/** @typedef {{inputTokens: number, outputTokens: number, costUsd?: number}} Usage */
/** @typedef {{level: string, message: string, source?: string, timestamp: string}} Alert */
/** @typedef {{a: string, b: string, paths: string[]}} Conflict */

/**
 * @typedef {object} SprintFacts
 * @property {string} id
 * @property {string} [title]
 * @property {string} status
 * @property {Checkpoint} [checkpoint] the one at which it waits
 * @property {string} planningMode
 * @property {string} [reasoning]
 * @property {string} [problem]
 * @property {string} [target]
 * @property {{totalTasks: number, completedTasks: number, techDebtTasks: number, noGoTasks: number, durationMs: number}} [metrics]
 * @property {{checks: Check[] | null, problem?: string}} [combined]
 * @property {Checkpoint[]} [checkpoints]
 * @property {string} [startedAt]
 * @property {string} [completedAt]
 */

/** @typedef {SprintFacts & Standing & {taskIds: string[]}} SprintRecord */

/**
 * @typedef {object} SprintDetail
 * @property {SprintTask[]} tasks
 * @property {SprintRun[]} runs
 * @property {Record<string, number>} counts by standing
 * @property {{total: number, passed: number, withDebt: number, usage: Usage}} tally by verdict, as in History
 * @property {Record<string, number>} notPassed the rest of the tally, by standing
 * @property {Alert[]} alerts
 * @property {string[]} failures of its last steps
 * @property {string[]} [warnings]
 * @property {Setback[]} [setbacks]
 * @property {number} durationMs
 * @property {boolean} [outdated]
 * @property {string} [whyOutdated]
 * @property {string} [whyResume]
 * @property {string} [spentBudget] the setting that must be raised before a run can start
 * @property {{sprintId: string, whyResume?: string}} [resumable] the sprint before this plan, if it has something left
 */

/** @typedef {{uncommitted: number, unlanded: number, sprintId?: string}} LeftOut */

/** @typedef {SprintFacts & Standing & Offer & SprintDetail} Sprint */

/** @typedef {{kind: "task" | "warning" | "error", line: number, text: string}} OutlineItem */
/** @typedef {{content: string, outline: OutlineItem[], failedPlan?: {problem: string, hint?: string, at: string}}} SavedDirectives */
