// The editor of DIRECTIVES.md, beside what planning would make of it.
import { call, post, submit, useAction, useResource } from "../../lib/api.js";
import { sentence } from "../../lib/format.js";
import { submitOnEnter } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { ErrorNote, Loading, PageHeader, Panel } from "../../lib/parts.js";
import { html, useRef, useState } from "../../lib/view.js";
import { SprintTabs } from "./shared.js";

/** @import { OutlineItem } from "./types.js" */

const example = `# Pay by invoice

## Task 1: Store invoices
- Scope: billing/

Add an invoices table and its queries.

## Task 2: Add the payment page
- Files: web/pay.html
- Depends on: Task 1
`;

/** @typedef {{text: string, base: string}} Draft an edit, and the file as it was when that began */

/** Keeps an edit while the user looks at other views. @param {string} projectId @returns {[Draft | null, (draft: Draft | null) => void]} */
function useDraft(projectId) {
  const key = `agentdeck.directives.${projectId}`;
  const [draft, show] = useState(() => JSON.parse(sessionStorage.getItem(key) ?? "null"));
  return [draft, (next) => {
    show(next);
    sessionStorage.setItem(key, JSON.stringify(next));
  }];
}

/** The server sends a file's bytes as if they were UTF-8, and saving those would spoil it. @param {string} text */
const garbled = (text) => text.includes("\0") || text.includes("\uFFFD");

const tones = { task: "", warning: "warn", error: "bad" };

/** @param {{title: string, items: OutlineItem[], goTo: (line: number) => void}} props */
function Outline({ title, items, goTo }) {
  if (items.length === 0) return null;
  return html`<${Panel} title=${title} count=${items.length} tools=${html`<small>As last saved</small>`}>
    <div class="sp-outline" role="status">${items.map(({ kind, line, text }) => html`<button type="button" onClick=${() => goTo(line)}>
      <span class="badge ${tones[kind]}">${line ? `Line ${line}` : "File"}</span>
      <span>${kind === "task" ? text : sentence(text)}${kind === "error" && html`<small>Stops the planning</small>`}</span>
    </button>`)}</div>
  <//>`;
}

function Help() {
  return html`<${Panel} title="How to write them"><div class="sp-notes sp-help padded muted">
    <p>Give each task a heading such as <code>## Task 1: Title</code>, or describe a goal for an agent to plan.</p>
    <p>Under a heading, you may add <code>- Scope:</code>, <code>- Files:</code> and <code>- Depends on:</code>.</p>
    <p>Saving lists the tasks and any problems.</p>
  </div><//>`;
}

/** @param {{projectId: string, saved: string, reload: () => void}} props */
function Editor({ projectId, saved, reload }) {
  const [draft, setDraft] = useDraft(projectId);
  const { busy, error, run } = useAction();
  const [planning, setPlanning] = useState(false);
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  // A text area knows only one kind of line end.
  const shown = saved.replaceAll("\r\n", "\n");
  const text = draft?.text ?? shown;
  const dirty = text !== shown;
  const [read, setRead] = useState({ text: "", content: /** @type {string | null} */ (null), outline: /** @type {OutlineItem[]} */ ([]) });
  // The user may have typed on while this page was saving.
  const expected = (/** @type {string} */ content) => content === draft?.base || content === read.content;
  const overtaken = dirty && !expected(saved);
  // Problems stay listed while the user fixes them, but their lines may move.
  const outline = dirty || read.text === text ? read.outline : [];
  const marks = new Map(read.text === text ? outline.flatMap(({ kind, line }) => (kind === "task" ? [] : [[line, tones[kind]]])) : []);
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

  const send = submit(({ saveOnly, mode, asDraft }, form) => run(async () => {
    setPlanning(!saveOnly);
    if (dirty) {
      // No event tells of an edit that was made in another program.
      if (!expected((await call("/api/directives", projectId)).content)) return reload();
      const content = saved.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
      const written = await post("/api/set-directives", projectId, { content });
      setRead({ text, content, outline: written.outline });
      if (written.problem) return;
    }
    if (saveOnly) return;
    await post("/api/plan", projectId, { mode, draft: Boolean(asDraft) });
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
        <${Outline} title="Problems" items=${outline.filter(({ kind }) => kind !== "task")} goTo=${goTo} />
        <${Outline} title="Tasks" items=${outline.filter(({ kind }) => kind === "task")} goTo=${goTo} />
        ${outline.length === 0 && html`<${Help} />`}
        <${Panel} title="Planning"><div class="stack padded">
          <label class="field">Who plans<select class="input" name="mode">
            <option value="">As the settings say</option>
            <option value="structured">Nobody: the tasks as written</option>
            <option value="ai">An agent</option>
            <option value="auto">An agent, if there are no headings</option>
          </select></label>
          <label class="choice"><input type="checkbox" name="asDraft" /><span>Plan as a draft<small>No task can run until you confirm or start the plan.</small></span></label>
        </div><//>
      </div>
    </div>
  </form>`;
}

/** @param {{projectId: string}} props */
export function DirectivesPage({ projectId }) {
  const { data, error, reload } = useResource("/api/directives", projectId);
  return html`<div class="page">
    <${SprintTabs} projectId=${projectId} current="directives" />
    ${data ? html`<${Editor} projectId=${projectId} saved=${data.content} reload=${reload} />` : html`<${Loading} error=${error} />`}
  </div>`;
}
