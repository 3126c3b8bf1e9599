// Lays a diff out as rows.
import { tokenize } from "./syntax.js";

/** @import { Highlighter, Token } from "./syntax.js" */
/** @import { Hunk, Line } from "./types.js" */

/** @typedef {Line & {tokens?: Token[], anchor: number}} Cell anchor is the line that a comment on it names */
/** @typedef {{hunk?: Hunk, skipped?: number, cells: (Cell | undefined)[]}} Row a hunk's heading, one cell, or two side by side */

/**
 * Whether all of a diff's lines end in CRLF. That is then said once, and otherwise each CR is spelled out.
 * @param {Hunk[]} hunks
 */
export function allEndInCRLF(hunks) {
  const ended = hunks.flatMap(({ lines }) => lines).filter((line) => !line.noNewline);
  return ended.length > 0 && ended.every((line) => line.text.endsWith("\r"));
}

/** @param {Hunk} hunk @returns {Hunk} */
function withoutCR(hunk) {
  return { ...hunk, lines: hunk.lines.map((line) => (line.noNewline ? line : { ...line, text: line.text.slice(0, -1) })) };
}

/**
 * Colours each side of a hunk as a text of its own.
 * @param {Hunk} hunk
 * @param {boolean} deleted whether the file is gone, so that comments count in the old one
 * @param {Highlighter} [highlight]
 */
function cellsOf({ lines, newStart }, deleted, highlight) {
  // A removed line has no number any more, so its comments go to the line that took its place.
  let anchor = lines.findLast((line) => line.new)?.new ?? newStart;
  /** @type {Cell[]} */
  const cells = lines.toReversed().map((line) => {
    anchor = (deleted ? line.old : line.new) ?? anchor;
    return { ...line, anchor };
  }).reverse();
  if (!highlight) return cells;
  for (const other of ["added", "removed"]) {
    const side = cells.filter((cell) => cell.kind !== other);
    const tokens = tokenize(side.map((cell) => cell.text), highlight);
    for (const [i, cell] of side.entries()) cell.tokens = tokens[i] ?? cell.tokens;
  }
  return cells;
}

/**
 * Puts each run of removed lines beside the added ones that follow it.
 * @param {Cell[]} cells
 */
function paired(cells) {
  /** @type {Row[]} */
  const rows = [];
  let unpaired = 0;
  for (const cell of cells) {
    if (cell.kind === "removed") {
      rows.push({ cells: [cell, undefined] });
    } else if (cell.kind === "added" && unpaired < rows.length) {
      rows[unpaired].cells[1] = cell;
      unpaired++;
    } else {
      rows.push({ cells: [cell.kind === "context" ? cell : undefined, cell] });
      unpaired = rows.length;
    }
  }
  return rows;
}

/**
 * @param {import("./load.js").Loaded} diff
 * @param {{split: boolean, deleted: boolean}} options
 * @returns {Row[]}
 */
export function rowsOf({ hunks, highlight }, { split, deleted }) {
  let shown = 0;
  return (allEndInCRLF(hunks) ? hunks.map(withoutCR) : hunks).flatMap((hunk) => {
    const cells = cellsOf(hunk, deleted, highlight);
    const skipped = hunk.oldStart - shown - 1;
    shown = cells.findLast((cell) => cell.old)?.old ?? shown;
    const rows = split ? paired(cells) : cells.map((cell) => ({ cells: [cell] }));
    return skipped > 0 ? [{ hunk, skipped, cells: [] }, ...rows] : rows;
  });
}
