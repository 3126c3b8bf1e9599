// How far the server has got with long work: each set-up command, check and agent's run, as it begins and ends.
import { useResource } from "../../lib/api.js";
import { visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { html, useEffect } from "../../lib/view.js";

/** @typedef {{name: string, command?: string, task?: string, status: "started" | "passed" | "failed"}} Line */

const pollMs = 400;

/** @type {Record<string, {tone: string, icon: import("../../lib/icons.js").IconName, label: string}>} */
const marks = {
  started: { tone: "accent", icon: "dot", label: "Running" },
  passed: { tone: "good", icon: "check", label: "Passed" },
  failed: { tone: "bad", icon: "cross", label: "Failed" },
};

/** @param {{projectId: string, line: Line}} props */
function Step({ projectId, line }) {
  const { tone, icon, label } = marks[line.status] ?? marks.failed;
  return html`<li class="step" data-status=${line.status}>
    <span class="mark ${tone}" role="img" aria-label=${label}><${Icon} name=${icon} /></span>
    ${line.task
      ? html`<p>The agent of <a href=${link(projectId, "tasks", line.task)}>${line.task}</a> fits its work to the rest</p>`
      : html`<p><strong>${visible(line.name)}</strong> <code class="muted">${visible(line.command ?? "")}</code></p>`}
  </li>`;
}

/**
 * Asks again and again for as long as it is drawn, so draw it only while the work runs.
 * @param {{projectId: string, doing: "land" | "resolve" | "check", title: string, onIdle?: () => void}} props onIdle is called whenever nothing runs
 */
export function Progress({ projectId, doing, title, onIdle }) {
  /** @type {import("../../lib/api.js").Resource<{running: boolean, tasks?: string[], lines: Line[]}>} */
  const { data, reload } = useResource(`/api/progress/${doing}`, projectId, { live: false });
  useEffect(() => {
    const timer = setInterval(reload, pollMs);
    return () => clearInterval(timer);
  }, [projectId, doing]);
  useEffect(() => {
    if (data && !data.running) onIdle?.();
  }, [data]);
  // Until the work has begun, the lines are those of the time before.
  const { lines = [], tasks = [] } = data?.running ? data : {};
  const failed = lines.findIndex(({ status, task }) => status === "failed" && !task);
  const isSearching = failed >= 0 && lines.slice(failed + 1).some(({ name }) => name === lines[failed].name);
  return html`<div class="stack land-progress" role="status">
    <p><span class="badge accent live">${title}</span> <code class="muted">${tasks.join(", ")}</code></p>
    ${lines.length > 0 && html`<ul class="steps">${lines.map((line) => html`<${Step} projectId=${projectId} line=${line} />`)}</ul>`}
    ${isSearching && html`<small>A check has failed, so it runs again on parts of the work, to find the cause.</small>`}
  </div>`;
}
