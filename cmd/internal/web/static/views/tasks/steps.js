// Turns a run's events into the steps that a person would name.
import { sentence } from "../../lib/format.js";
import { isAutomatic, outcomeOf } from "./decisions.js";

/** @import { Edit, Request, RunEvent } from "../../lib/types.js" */

/**
 * @typedef {object} Step
 * @property {import("../../lib/icons.js").IconName} icon
 * @property {string} [label]
 * @property {string} [text]
 * @property {string} [quote] the user's own words
 * @property {string} [code]
 * @property {string} [output]
 * @property {string} [status]
 * @property {Request} [request]
 * @property {Edit[]} [edits]
 */

/** How a run ended, by the state in which it left its task. Any other state is a failure. @type {Record<string, string>} */
const endings = { REVIEW: "Finished", CANCELLED: "Stopped", PAUSED: "Paused" };

/** @param {Request} request @returns {Step} */
function requestStep(request) {
  const outcome = outcomeOf(request);
  const status = outcome === "approved" && isAutomatic(request) ? "auto-approved" : outcome;
  /** @type {Step} */
  const step = { icon: "bell", label: "Asked", code: request.summary, status, request };
  // Only the first event of a request has its edits, and a later one must not clear them.
  return request.edits ? { ...step, edits: request.edits } : step;
}

/** @param {RunEvent} event @returns {Step | undefined} */
function stepOf({ type, params: { name, command, status, text, paths, request, by } }) {
  switch (type) {
    case "run/started":
      return { icon: "play", label: `Started ${name}` };
    case "message":
      return { icon: "message", text };
    case "command": // the end of a set-up command is not reported
      return name === "setup" ? { icon: "terminal", label: "Set-up", code: command } : { icon: "terminal", code: command, output: text, status };
    case "file":
      return { icon: "file", label: "Edit", code: paths?.join(", "), status };
    case "tool":
      return by === "user" ? { icon: "message", label: "You replied", quote: text } : { icon: "dot", label: name, code: text };
    case "check":
      return { icon: status === "failed" ? "cross" : "check", label: "Check", code: name, status };
    case "request":
      return request && requestStep(request);
    case "codex/app-server-fallback":
      return { icon: "alert", label: "Fell back to codex exec", text, status: "warning" };
    case "warning":
    case "error":
      return { icon: "alert", text: text && sentence(text), status: type };
    case "run/finished":
      return { icon: "flag", label: endings[status ?? ""] ?? "Failed" };
  }
}

/** The start and the end of a command, check or request make one step. @param {RunEvent[]} events */
export function stepsOf(events) {
  /** @type {Map<string, Step>} */
  const open = new Map();
  const steps = [];
  for (const event of events) {
    const step = stepOf(event);
    if (!step) continue;
    const subject = event.params.request?.id ?? `${event.type} ${step.code}`;
    const begun = step.status === "started" ? undefined : open.get(subject);
    const entry = begun ? Object.assign(begun, step) : step;
    if (!begun) steps.push({ event, step });
    if (["started", "pending", "replied"].includes(step.status ?? "")) open.set(subject, entry);
    else open.delete(subject);
  }
  // An agent reports a command as started before it asks whether it may run it.
  const unapproved = new Set(steps.filter(({ step }) => step.status === "pending" || step.status === "withdrawn").map(({ step }) => step.code));
  return steps.filter(({ step }) => !(step.status === "started" && unapproved.has(step.code)));
}
