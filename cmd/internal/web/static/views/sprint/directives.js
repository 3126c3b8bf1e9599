// The editor of DIRECTIVES.md, beside what planning would make of it.
import { call, post, submit, useAction, useResource } from "../../lib/api.js";
import { useDraft } from "../../lib/drafts.js";
import { submitOnEnter } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { Ago, ErrorNote, Loading, PageHeader } from "../../lib/parts.js";
import { html, useRef, useState } from "../../lib/view.js";
import { Help, Outline, PlanningChoices, tones } from "./outline.js";
import { SprintTabs } from "./shared.js";

/** @import { SavedDirectives } from "./types.js" */

const example = `# Pay by invoice

## Task 1: Store invoices
- Scope: billing/

Add an invoices table and its queries.

## Task 2: Add the payment page
- Files: web/pay.html
- Depends on: Task 1
`;

/** @typedef {{text: string, base: string}} Draft an edit, and the file as it was when that began */

/** @param {string} projectId @returns {[Draft | null, (draft: Draft | null) => void]} */
function useEdit(projectId) {
  const [stored, store] = useDraft(`${projectId} directives`);
  return [stored ? JSON.parse(stored) : null, (draft) => store(draft ? JSON.stringify(draft) : "")];
}

/** @param {{failedPlan: NonNullable<SavedDirectives["failedPlan"]>}} props */
function FailedPlan({ failedPlan: { problem, hint, at } }) {
  return html`<${ErrorNote} error=${{ message: problem, hint }}><small>Planning was last tried <${Ago} time=${at} /></small><//>`;
}

/** The server sends a file's bytes as if they were UTF-8, and saving those would spoil it. @param {string} text */
const garbled = (text) => text.includes("\0") || text.includes("\uFFFD");

/** @param {{projectId: string, file: SavedDirectives, reload: () => void}} props */
function Editor({ projectId, file: { content: saved, outline, failedPlan }, reload }) {
  const [draft, setDraft] = useEdit(projectId);
  const { busy, error, run } = useAction();
  const [planning, setPlanning] = useState(false);
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  // A text area knows only one kind of line end.
  const shown = saved.replaceAll("\r\n", "\n");
  const text = draft?.text ?? shown;
  const dirty = text !== shown;
  const [sent, setSent] = useState(/** @type {string | null} */ (null));
  // The user may have typed on while this page was saving.
  const expected = (/** @type {string} */ content) => content === draft?.base || content === sent;
  const overtaken = dirty && !expected(saved);
  // Problems stay listed while the user fixes them, but their lines may move.
  const problems = outline.filter(({ kind }) => kind !== "task");
  const marks = new Map(dirty ? [] : problems.map(({ kind, line }) => [line, tones[kind]]));
  const lines = text.split("\n");

  /** @param {string} next */
  const edit = (next) => setDraft({ text: next, base: dirty && draft ? draft.base : saved });
  // Once the file says the same, later changes to it should show.
  if (draft && !dirty) setDraft(null);

  /** @param {number} line */
  const goTo = (line) => {
    const from = lines.slice(0, Math.max(line - 1, 0)).reduce((sum, { length }) => sum + length + 1, 0);
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(from, from + (lines[line - 1]?.length ?? 0));
    field.current?.previousElementSibling?.children[line - 1]?.scrollIntoView({ block: "center" });
  };

  const send = submit(({ saveOnly, mode, executor, asDraft }, form) => run(async () => {
    setPlanning(!saveOnly);
    if (dirty) {
      // No event tells of an edit that was made in another program.
      if (!expected((await call("/api/directives", projectId)).content)) return reload();
      const content = saved.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
      const written = await post("/api/set-directives", projectId, { content });
      setSent(content);
      if (written.problem) return;
    }
    if (saveOnly) return;
    await post("/api/plan", projectId, { mode, executor, draft: Boolean(asDraft) });
    // An agent may plan for minutes, and the user may have gone elsewhere.
    if (form.isConnected) location.hash = link(projectId, "sprint");
  }));

  return html`<form class="stack roomy" onSubmit=${send} onKeyDown=${submitOnEnter}>
    <${PageHeader} title="Directives" detail="Say what the next sprint should do. You see the plan before anything runs.">
      <button class="button" name="saveOnly" value="yes" disabled=${!dirty || overtaken || !text.trim()} aria-disabled=${busy}>Save</button>
      <button class="button primary" disabled=${overtaken || !text.trim()} aria-disabled=${busy}>
        ${busy && planning ? "Planning…" : dirty ? "Save and plan" : "Plan"}
      </button>
    <//>
    <${ErrorNote} error=${error} />
    ${failedPlan && !error && !busy && html`<${FailedPlan} failedPlan=${failedPlan} />`}
    ${overtaken && html`<div class="note warn" role="alert">
      <strong>DIRECTIVES.md has changed on disk since you began this edit</strong>
      <pre class="code">${shown}</pre>
      <div class="row">
        <button type="button" class="button small" onClick=${() => setDraft({ text, base: saved })}>Keep my text</button>
        <button type="button" class="button small" onClick=${() => setDraft(null)}>Take the file's text</button>
      </div>
    </div>`}
    <div class="task-columns">
      <section class="card flush sp-sheet">
        <header class="card-header">
          <h2 class="mono">DIRECTIVES.md</h2>
          <span class="badge ${dirty ? "warn" : ""}" role="status">${dirty ? "Not saved" : saved ? "Saved" : "New file"}</span><span class="grow" />
          ${!text && html`<button type="button" class="button small" onClick=${() => edit(example)}>Use an example</button>`}
        </header>
        ${garbled(saved) ? html`<p class="padded muted">This file is not saved as UTF-8. Save it as UTF-8 to edit it here.</p>` : html`<div class="sp-editor">
          <div aria-hidden="true">${lines.map((line, i) => html`<div class=${marks.get(i + 1)}>${line}</div>`)}</div>
          <textarea ref=${field} aria-label="Directives" spellcheck=${false} placeholder=${example} value=${text}
            onInput=${(/** @type {{target: HTMLTextAreaElement}} */ { target }) => edit(target.value)} />
        </div>`}
      </section>
      <div class="stack roomy">
        <${Outline} title="Problems" items=${problems} goTo=${goTo} />
        <${Outline} title="Tasks" items=${outline.filter(({ kind }) => kind === "task")} goTo=${goTo} />
        ${outline.length === 0 && html`<${Help} />`}
        <${PlanningChoices} projectId=${projectId} />
      </div>
    </div>
  </form>`;
}

/** @param {{projectId: string}} props */
export function DirectivesPage({ projectId }) {
  const { data, error, reload } = useResource("/api/directives", projectId);
  return html`<div class="page">
    <${SprintTabs} projectId=${projectId} current="directives" />
    ${data ? html`<${Editor} projectId=${projectId} file=${data} reload=${reload} />` : html`<${Loading} error=${error} />`}
  </div>`;
}
