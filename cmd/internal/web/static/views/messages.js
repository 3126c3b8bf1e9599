// What the page has to say in every view, at its lower edge.
import { needsToken } from "../lib/api.js";
import { connection } from "../lib/changes.js";
import { ignored } from "../lib/guard/guard.js";
import { Notices } from "../lib/notices.js";
import { ErrorNote } from "../lib/parts.js";
import { useSignal } from "../lib/signal.js";
import { tokenRefused } from "../lib/token.js";
import { html } from "../lib/view.js";

/** @import { ProjectOverview } from "../lib/project-types.js" */

/** @param {{hasView: boolean}} props without a view, the error that kept it away is shown in its place */
function ServerNote({ hasView }) {
  const stream = useSignal(connection);
  const isRefused = useSignal(tokenRefused);
  if (stream === "lost") {
    return html`<div class="note warn offline" role="status">
      <strong>The server does not answer</strong>
      <p>Running tasks carry on. Start it again with <code>git deckent web</code>, and this page will catch up.</p>
    </div>`;
  }
  return hasView && (isRefused || stream === "needs token") && html`<${ErrorNote} error=${needsToken} tone="warn" />`;
}

function IgnoredNote() {
  return useSignal(ignored) && html`<div class="note accent ignored" role="status">
    <strong>Nothing was done: that button had just moved or changed</strong>
    <p>Check that it is the one you mean, and press it again.</p>
  </div>`;
}

/** @param {{projects?: ProjectOverview[], onDismiss: () => void}} props */
export function Messages({ projects, onDismiss }) {
  // The list grows upwards, so a note that comes and goes with a click stands first, where it moves no button.
  return html`<div class="messages">
    <${IgnoredNote} />
    <${Notices} projects=${projects ?? []} onDismiss=${onDismiss} />
    <${ServerNote} hasView=${projects !== undefined} />
  </div>`;
}
