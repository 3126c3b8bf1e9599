import { plural, visible } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useMemo, useState } from "../../lib/view.js";
import { pieces } from "./code.js";
import { useDiff } from "./load.js";
import { isLink, Mode } from "./modes.js";
import { Near, runs } from "./near.js";
import { allEndInCRLF, rowsOf } from "./rows.js";

/** @import { Cell, Row } from "./rows.js" */
/** @import { Change, Shown, Source } from "./types.js" */

/**
 * What lies between a diff's lines.
 * @typedef {object} Notes
 * @property {(cell: Cell, shown: Shown) => void} open starts a comment
 * @property {(lines: Map<number, string>) => {above: unknown, below: Map<number, unknown>}} place is given the lines that are shown
 */

const lineHeight = 20; // as in diff.css
const contexts = [3, 25, 100_000];
const mostLines = 1500;
const generated = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.lock|[^/]*\.min\.(js|css))$/;

/** @param {Change} file */
function reasonToHold({ path, added, removed }) {
  if (added + removed > mostLines) return `This diff is large: ${plural(added + removed, "line")}.`;
  return generated.test(path) ? "This file is usually generated." : "";
}

/** How tall a diff is likely to be. @param {Change} file */
export const guessHeight = (file) =>
  file.binary || reasonToHold(file) ? 60 : (file.added + file.removed + ("AD".includes(file.status) ? 0 : 8)) * lineHeight;

/** @param {Change} file */
function whyNoLines({ status }) {
  if (status === "R") return "Renamed, with the same content.";
  return "AD".includes(status) ? "The file is empty." : "No line changed.";
}

/** @param {{cell?: Cell, side?: "old" | "new", first: boolean, shown: Shown, notes?: Notes}} props */
function Half({ cell, side, first, shown, notes }) {
  const code = useMemo(() => cell && pieces(cell.text, cell.tokens, cell.words), [cell]);
  if (!cell) return html`<div class="rv-line rv-blank" />`;
  const numbers = (side ? [cell[side]] : [cell.old, cell.new]).map((number) => html`<span data-number=${number} />`);
  const label = cell.new ? `Comment on line ${cell.new}` : `Comment on removed line ${cell.old}`;
  const Text = { added: "ins", removed: "del", context: "span" }[cell.kind];
  const unended = cell.noNewline && !isLink(shown.file, cell.kind === "removed");
  return html`<div class="rv-line" data-kind=${cell.kind} data-side=${side}>
    ${notes
      ? html`<button class="rv-gutter" aria-label=${label} tabindex=${first ? 0 : -1} onClick=${() => notes.open(cell, shown)}>${numbers}</button>`
      : html`<span class="rv-gutter">${numbers}</span>`}
    <${Text} class="rv-code">${code}${unended && html`<span class="rv-unended">no newline</span>`}<//>
  </div>`;
}

/** The arrow keys move between lines, so that a diff is one stop for Tab. @param {KeyboardEvent & {target: HTMLElement}} event */
function step(event) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || !event.target.matches(".rv-gutter")) return;
  event.preventDefault();
  const gutters = [...document.querySelectorAll("button.rv-gutter")].filter((gutter) => !gutter.closest('[data-kind="context"][data-side="old"]'));
  /** @type {HTMLElement | undefined} */ (gutters[gutters.findIndex((gutter) => gutter.parentNode === event.target.parentNode) + by])?.focus();
}

/** Keeps a selection to the side on which it starts. @param {PointerEvent & {target: Element, currentTarget: HTMLElement}} event */
function chooseSide({ target, currentTarget }) {
  currentTarget.dataset.selecting = target.closest("[data-side]")?.getAttribute("data-side") ?? "";
}

/** @typedef {{source: Source, file: Change, split?: boolean, whole?: boolean, notes?: Notes}} Props whole draws what is out of sight too */

/** @param {Props} props */
function Lines({ source, file, split: wanted, whole, notes }) {
  const [level, setLevel] = useState(0);
  const { diff, shown, error, retry } = useDiff(source, file, contexts[level]);
  const oneSided = "AD".includes(file.status);
  const split = Boolean(wanted) && !oneSided;
  const deleted = file.status === "D";
  const rows = useMemo(() => (diff ? rowsOf(diff, { split, deleted }) : []), [diff, split]);
  const crlf = useMemo(() => diff && allEndInCRLF(diff.hunks), [diff]);
  /** The line that a row shows of the file as it is now. @param {Row} row */
  const lineOf = ({ cells }) => cells.find((cell) => deleted || cell?.new);
  const lines = useMemo(() => new Map(rows.flatMap((row) => lineOf(row) ?? []).map((cell) => [cell.anchor, cell.text])), [rows]);

  if (error) {
    return html`${notes?.place(new Map()).above}
      <${ErrorNote} error=${error}><p><button class="button small" onClick=${retry}>Try again</button></p><//>`;
  }
  if (!diff) return html`<div class="rv-waiting" aria-busy="true" style=${{ height: `${guessHeight(file)}px` }} />`;

  const { above, below } = notes?.place(lines) ?? {};
  const widen = () => setLevel(Math.min(level + 1, contexts.length - 1));
  const first = rows.find((row) => !row.hunk);
  /** @param {Row} row */
  const draw = (row) => {
    if (row.hunk) {
      return html`<button class="rv-hunk" title="Show more of the file" onClick=${widen}>
        <span>${plural(row.skipped ?? 0, "unchanged line")}</span><code>${visible(row.hunk.header.replace(/^@@.*?@@ ?/, ""))}</code>
      </button>`;
    }
    const half = (/** @type {Cell | undefined} */ cell, /** @type {number} */ i) =>
      html`<${Half} cell=${cell} side=${split ? ["old", "new"][i] : undefined} first=${row === first} shown=${shown} notes=${notes} />`;
    return html`<div class="rv-row">${row.cells.map(half)}</div>${below?.get(lineOf(row)?.anchor ?? -1)}`;
  };
  // A last hunk that ends with all of its context may have been cut short of the file's end.
  const tail = diff.hunks.at(-1)?.lines ?? [];
  const more = tail.length - 1 - tail.findLastIndex((line) => line.kind !== "context") >= contexts[level];
  const digits = String(Math.max(tail.at(-1)?.old ?? 0, tail.at(-1)?.new ?? 0, 100)).length;

  return html`${crlf && html`<p class="rv-aside">These lines end in CRLF.</p>`}${above}
    <div class="rv-diff ${split ? "rv-split" : ""}" style=${{ "--digits": String(digits) }} onKeyDown=${step} onPointerDown=${chooseSide}>
      ${runs(rows, 100).map(
        (run, i) => html`<${Near} name=${`${file.path} ${split} ${i}`} guess=${run.length * lineHeight} keep=${whole || i === 0} draw=${() => run.map(draw)} />`,
      )}
      ${more && !diff.truncated && html`<button class="rv-hunk" onClick=${widen}><span>Show more of the file</span></button>`}
    </div>
    ${diff.truncated && html`<p class="rv-plain">The rest is too long for this page. See it with <code>git deckent review ${source.taskId}</code>.</p>`}
    ${rows.length === 0 && !diff.truncated && html`<p class="rv-plain">${diff.binary ? "Binary file, not shown." : whyNoLines(file)}</p>`}`;
}

/** One file's changed lines. @param {Props} props */
export function Diff(props) {
  const [asked, setAsked] = useState(false);
  const reason = props.file.binary ? "Binary file, not shown." : !asked && reasonToHold(props.file);
  const mode = html`<${Mode} file=${props.file} />`;
  if (!reason) return html`${mode}<${Lines} ...${props} />`;
  return html`${mode}${props.notes?.place(new Map()).above}
    <p class="rv-plain">${reason}${!props.file.binary && html`<button class="button small" onClick=${() => setAsked(true)}>Show the diff</button>`}</p>`;
}
