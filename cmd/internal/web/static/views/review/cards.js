// Comments and drafts as they are drawn, and where they go in a diff.
import { submit, useAction } from "../../lib/api.js";
import { visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { submitOnEnter } from "../../lib/keys.js";
import { Ago, ErrorNote } from "../../lib/parts.js";
import { html, useLayoutEffect, useRef } from "../../lib/view.js";
import { placeOf } from "./code.js";

/** @import { Comments } from "./comments.js" */
/** @import { Comment, File } from "./types.js" */

/** @param {{draft: ReturnType<Comments["draft"]>, line: number}} props */
function Editor({ draft, line }) {
  const action = useAction();
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const opener = useRef(/** @type {Element | null} */ (null));
  useLayoutEffect(() => {
    const opened = draft.takeFocus();
    if (!opened) return;
    opener.current = document.activeElement;
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  });
  // A file that the agent adds above may move this one into another box, where it is drawn anew.
  useLayoutEffect(() => () => field.current === document.activeElement && draft.passFocus(), []);
  const close = () => {
    if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
    draft.drop();
  };
  const empty = !draft.text?.trim();
  const add = submit(() => !empty && action.run(() => draft.add().then(close)));
  const closeOnEscape = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && empty && close();
  const subject = line ? `line ${line}` : "this file";
  return html`<form class="rv-comment rv-editor" onSubmit=${add} onKeyDown=${submitOnEnter}>
    <textarea class="input" rows="3" ref=${field} aria-label=${`Comment on ${subject}`} placeholder=${`What should change in ${subject}?`}
      value=${draft.text} onInput=${() => draft.write(field.current?.value ?? "")} onKeyDown=${closeOnEscape} />
    <${ErrorNote} error=${action.error} />
    <div class="row">
      <small class="grow">Kept until you send the comments.</small>
      <button type="button" class="button small quiet" onClick=${close}>Cancel</button>
      <button class="button small primary" title="Ctrl+Enter" disabled=${empty || action.busy}>Add comment</button>
    </div>
  </form>`;
}

/** Says whose finding a comment is, and how grave. @param {{comment: Comment}} props */
export function Author({ comment: { author, severity, fixed } }) {
  if (!author) return null;
  const blocker = severity === "blocker";
  return html`<span class="badge rv-author ${blocker && !fixed ? "bad" : ""}">${blocker ? "Blocker" : "Note"} from ${author}</span>`;
}

/** @param {{comment: Comment}} props */
function Progress({ comment: { fixed, sentAt } }) {
  if (fixed) return html`<span class="badge good">Fixed</span>`;
  if (sentAt) return html`<span class="badge good">Sent <${Ago} time=${sentAt} /></span>`;
  return html`<span class="badge warn">Not sent yet</span>`;
}

/** @param {{comment: Comment, comments: Comments, where?: unknown, quoted?: boolean, outdated?: boolean}} props */
export function CommentCard({ comment, comments, where, quoted, outdated }) {
  const action = useAction();
  // Every post makes the page fetch the task again, so a verdict that this changes is shown.
  const remove = () => action.run(() => comments.remove(comment));
  return html`<article class="rv-comment" data-sent=${Boolean(comment.sentAt)}>
    <header class="row">
      <${Icon} name="message" /><strong>${where ?? (comment.line ? `Line ${comment.line}` : "Whole file")}</strong>
      <${Author} comment=${comment} />
      <${Progress} comment=${comment} />
      ${outdated && html`<span class="badge">The line has changed</span>`}
      <button class="button small quiet" disabled=${action.busy} onClick=${remove}>${comment.author ? "Dismiss" : "Remove"}</button>
    </header>
    ${quoted && comment.excerpt && html`<pre class="code">${visible(comment.excerpt)}</pre>`}
    <p class="prose">${visible(comment.text)}</p>
    <${ErrorNote} error=${action.error} />
  </article>`;
}

/** A reviewer may name any path, and a finding with no file to stand under must still be seen. @param {{comments: Comments, files: File[]}} props */
export function FindingsElsewhere({ comments, files }) {
  const findings = comments.all.filter(({ author, fixed, path }) => author && !fixed && !files.some((file) => file.path === path));
  if (findings.length === 0) return null;
  return html`<section class="stack tight rv-elsewhere" aria-label="Findings outside this diff">
    <h3>Findings outside this diff</h3>
    ${findings.map((finding) => html`<${CommentCard} key=${finding.id} comment=${finding} comments=${comments} quoted where=${placeOf(finding)} />`)}
  </section>`;
}

/** Whether a line still reads as the comment quotes it. @param {Comment} comment @param {string} text */
function stillReads({ excerpt = "" }, text) {
  const quoted = /(?:^|\n)> +\d+ \| ([^\n]*)/.exec(excerpt)?.[1] ?? "";
  return quoted.endsWith("…") ? text.includes(quoted.slice(0, -1)) : quoted.trim() === text.trim();
}

/**
 * Puts a file's comments under their lines. One whose line has changed, or is not shown, goes above the diff.
 * @param {Comments} comments
 * @param {File} file
 * @returns {import("./diff.js").Notes}
 */
export function notesOn(comments, { path, status }) {
  return {
    open(cell, shown) {
      const opening = cell.new || status === "D" ? "" : `About the removed line \`${cell.text.trim()}\`: `;
      comments.draft(path, cell.anchor).open(shown, opening);
    },
    place(lines) {
      /** @type {Map<number, unknown[]>} */
      const cards = new Map();
      const put = (/** @type {number} */ line, /** @type {unknown} */ card) => cards.set(line, [...(cards.get(line) ?? []), card]);
      for (const comment of comments.byPath.get(path) ?? []) {
        const text = lines.get(comment.line);
        const fits = text !== undefined && stillReads(comment, text);
        const props = { key: comment.id, comment, comments, quoted: !fits, outdated: !fits && text !== undefined };
        put(fits ? comment.line : 0, html`<${CommentCard} ...${props} />`);
      }
      for (const { line } of comments.drafts.filter(({ file }) => file.path === path)) {
        put(lines.has(line) ? line : 0, html`<${Editor} key=${`draft ${line}`} draft=${comments.draft(path, line)} line=${line} />`);
      }
      const below = new Map([...cards].map(([line, thread]) => [line, html`<div class="rv-thread">${thread}</div>`]));
      return { above: below.get(0), below };
    },
  };
}
