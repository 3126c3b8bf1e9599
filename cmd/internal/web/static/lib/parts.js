// The small pieces that every view is made of.
import { ago, plural, sentence } from "./format.js";
import { Icon } from "./icons.js";
import { Signal, useSignal } from "./signal.js";
import { html, useEffect, useState } from "./view.js";

/** @import { Children } from "./view.js" */
/** @import { Size, Task } from "./types.js" */

/** @type {Record<string, [label: string, tone: string]>} */
const states = {
  DRAFT: ["Draft", ""],
  TODO: ["To do", ""],
  OPEN: ["Hand work", "accent"],
  CREATING_WORKTREE: ["Preparing", "accent live"],
  RUNNING: ["Running", "accent live"],
  AWAITING_INPUT: ["Waiting for you", "warn"],
  PAUSED: ["Paused", "warn"],
  REVIEW: ["In review", "accent"],
  MERGE_READY: ["Merge ready", "good"],
  DONE: ["Done", "good"],
  FAILED: ["Failed", "bad"],
  CANCELLED: ["Cancelled", ""],
  WORKTREE_FAILED: ["Worktree failed", "bad"],
  CLEANUP_FAILED: ["Cleanup failed", "bad"],
  CLEANED: ["Cleaned", ""],
};

/** @param {string} state */
export const stateLabel = (state) => states[state]?.[0] ?? state;

/** @param {{state: string}} props */
export function StateBadge({ state }) {
  return html`<span class="badge ${states[state]?.[1] ?? ""}" data-state=${state} title=${state}>${stateLabel(state)}</span>`;
}

/** @param {{task: Pick<Task, "verdict" | "verified" | "stale">}} props */
export function VerdictBadge({ task: { verdict, verified, stale } }) {
  if (!verdict) return null;
  let [label, tone] = verified ? ["Checks passed", "good"] : ["Unverified", ""];
  if (verdict === "NO_GO") [label, tone] = ["No go", "bad"];
  if (verdict === "GO_WITH_TECH_DEBT") [label, tone] = [verified ? "Go with debt" : "Unverified, with debt", "warn"];
  return html`<span class="badge ${stale ? "warn" : tone}" data-verdict=${verdict} title=${verdict}>${label}${stale && " · stale"}</span>`;
}

/** @param {{size: Size}} props */
export function DiffSize({ size }) {
  if (!size.files) return null;
  return html`<span class="size">
    ${plural(size.files, "file")} <span class="added">+${size.added}</span> <span class="removed">−${size.removed}</span>
  </span>`;
}

const clock = new Signal(0);
setInterval(() => clock.set(clock.value + 1), 30_000);

/** @param {{time: string}} props */
export function Ago({ time }) {
  useSignal(clock);
  return html`<time datetime=${time} title=${new Date(time).toLocaleString()}>${ago(time, Date.now())}</time>`;
}

/** A page's heading. Its children are the page's buttons. @param {{title: Children, detail?: Children, children?: Children}} props */
export function PageHeader({ title, detail, children }) {
  return html`<header class="page-header">
    <div><h1>${title}</h1>${detail && html`<div class="meta">${detail}</div>`}</div>
    <div class="row">${children}</div>
  </header>`;
}

/** @param {{icon?: import("./icons.js").IconName, title: string, children?: Children}} props */
export function Empty({ icon = "inbox", title, children }) {
  return html`<div class="empty"><${Icon} name=${icon} /><h2>${title}</h2>${children}</div>`;
}

/** @param {{error?: {message: string, hint?: string}, children?: Children}} props */
export function ErrorNote({ error, children }) {
  if (!error) return null;
  return html`<div class="note bad" role="alert">
    <strong>${sentence(error.message)}</strong>${error.hint && html`<p>${sentence(error.hint)}</p>`}${children}
  </div>`;
}

/** Stands in for a resource that has no data yet. @param {{error?: Error}} props */
export function Loading({ error }) {
  return error ? html`<${ErrorNote} error=${error} />` : html`<p class="loading" role="status">Loading…</p>`;
}

/** @param {{text: string | (() => string), label?: string}} props */
export function CopyButton({ text, label = "Copy" }) {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(setOutcome, 2000, "");
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () =>
    navigator.clipboard.writeText(typeof text === "string" ? text : text()).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not allowed to copy"),
    );
  return html`<button type="button" class="button small" aria-live="polite" onClick=${copy}>
    <${Icon} name=${outcome === "Copied" ? "check" : "copy"} />${outcome || label}
  </button>`;
}

/** A command for the user's own terminal. @param {{text: string}} props */
export function Command({ text }) {
  return html`<div class="command"><code>${text}</code><${CopyButton} text=${text} /></div>`;
}
