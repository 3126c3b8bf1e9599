import { visiblePath } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../../lib/view.js";
import { Status } from "./code.js";

/** @import { File } from "./types.js" */
/** @typedef {{folders: Map<string, Folder>, files: File[]}} Folder */
/** @typedef {{path: string, name: string, depth: number, file?: File, heading?: boolean}} Entry */

const rowHeight = 28; // as in review.css
const spareRows = 10;

/**
 * Lays files out as a tree, folders first. A folder that holds only another shares its row.
 * @param {File[]} files
 */
function treeOf(files) {
  /** @type {Folder} */
  const root = { folders: new Map(), files: [] };
  for (const file of files) {
    let folder = root;
    for (const name of file.path.split("/").slice(0, -1)) {
      const child = folder.folders.get(name) ?? { folders: new Map(), files: [] };
      folder.folders.set(name, child);
      folder = child;
    }
    folder.files.push(file);
  }

  /** @type {Entry[]} */
  const entries = [];
  /** @type {(folder: Folder, prefix: string, depth: number) => void} */
  const walk = (folder, prefix, depth) => {
    for (let [name, child] of folder.folders) {
      while (child.files.length === 0 && child.folders.size === 1) {
        const [[inner, only]] = child.folders;
        name = `${name}/${inner}`;
        child = only;
      }
      entries.push({ path: `${prefix}${name}/`, name, depth });
      walk(child, `${prefix}${name}/`, depth + 1);
    }
    for (const file of folder.files) entries.push({ path: file.path, name: file.path.slice(prefix.length), depth, file });
  };
  walk(root, "", 0);
  return entries;
}

/**
 * Lays files out in the order of reading: those that judge the work, and then the tree of the others.
 * @param {File[]} files
 * @param {string[]} [readFirst] may name a renamed file by its old path
 * @returns {Entry[]}
 */
export function entriesOf(files, readFirst = []) {
  const byOldPath = new Map(files.map((file) => [file.oldPath, file]));
  const byPath = new Map(files.map((file) => [file.path, file]));
  const judging = new Set(readFirst.flatMap((path) => byPath.get(path) ?? byOldPath.get(path) ?? []));
  const others = treeOf(files.filter((file) => !judging.has(file)));
  if (judging.size === 0) return others;

  const first = [...judging].map((file) => {
    const name = file.path.slice(file.path.lastIndexOf("/") + 1);
    return { path: file.path, name, depth: 1, file: { ...file, judges: true } };
  });
  return [{ path: "", name: "Judges the work", depth: 0, heading: true }, ...first, ...others];
}

/**
 * The file tree. Only the rows in sight exist.
 * @param {{entries: Entry[], current?: string, viewed: (file: File) => boolean, comments: Map<string, unknown[]>,
 *   onPick: (path: string) => void}} props
 */
export function Tree({ entries, current, viewed, comments, onPick }) {
  const pane = useRef(/** @type {HTMLElement | null} */ (null));
  const [top, setTop] = useState(0);
  const [closed, setClosed] = useState(/** @type {string[]} */ ([]));
  const rows = useMemo(
    () => entries.filter(({ path, file }) => file?.judges || !closed.some((folder) => path !== folder && path.startsWith(folder))),
    [entries, closed],
  );

  useLayoutEffect(() => {
    const row = rows.findIndex(({ path }) => path === current) * rowHeight;
    if (!pane.current || row < 0) return;
    const { scrollTop, clientHeight } = pane.current;
    if (row < scrollTop || row + rowHeight > scrollTop + clientHeight) pane.current.scrollTop = row - clientHeight / 2;
  }, [current, entries]);

  /** @param {Entry} entry */
  const draw = ({ path, name, depth, file, heading }) => {
    if (heading) return html`<p key=${path} class="rv-heading"><${Icon} name="alert" />${name}</p>`;
    const shared = { key: path, title: visiblePath(path), style: { paddingLeft: `${6 + depth * 12}px` } };
    const label = html`<span class="rv-name">${visiblePath(name)}</span>`;
    if (!file) {
      const open = !closed.includes(path);
      const toggle = () => setClosed(open ? [...closed, path] : closed.filter((folder) => folder !== path));
      return html`<button ...${shared} aria-expanded=${open} onClick=${toggle}><span class="rv-chevron" />${label}</button>`;
    }
    const count = comments.get(path)?.length;
    return html`<button ...${shared} class=${viewed(file) ? "rv-viewed" : ""} aria-current=${path === current} onClick=${() => onPick(path)}>
      <${Status} status=${file.status} />${label}
      ${!file.inScope && html`<span class="rv-outside" title="Outside the scope"><${Icon} name="alert" /></span>`}
      ${count && html`<span class="rv-count" title="Comments"><${Icon} name="message" />${count}</span>`}
      ${viewed(file) && html`<span class="added" title="Viewed"><${Icon} name="check" /></span>`}
    </button>`;
  };

  const first = Math.max(0, Math.min(Math.floor(top / rowHeight), rows.length) - spareRows);
  const last = first + Math.ceil(innerHeight / rowHeight) + 2 * spareRows;
  return html`<nav class="rv-tree" aria-label="Changed files" ref=${pane} onScroll=${() => setTop(pane.current?.scrollTop ?? 0)}>
    <div style=${{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>${rows.slice(first, last).map(draw)}</div>
  </nav>`;
}
