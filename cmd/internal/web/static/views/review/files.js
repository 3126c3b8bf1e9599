import { useKeys } from "../../lib/keys.js";
import { Empty } from "../../lib/parts.js";
import { useWindowEvent } from "../../lib/signal.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../../lib/view.js";
import { Choice } from "./choice.js";
import { cardHeight, FileCard } from "./file.js";
import { Near, runs } from "./near.js";
import { fileAskedFor, usePosition } from "./position.js";
import { useMarks, useStored } from "./stored.js";
import { entriesOf, Tree } from "./tree.js";

/** @import { Children } from "../../lib/view.js" */
/** @import { File, Review } from "./types.js" */

const mostToSearch = 300; // files

/** Tells whether the window has room for two sides. */
function useRoom() {
  const isWide = () => matchMedia("(min-width: 761px)").matches;
  const [room, setRoom] = useState(isWide);
  useWindowEvent("resize", () => setRoom(isWide()));
  return room;
}

/** Turns true when the user starts the browser's own search, which finds only what is drawn. */
function useSearching() {
  const [searching, setSearching] = useState(false);
  useWindowEvent("keydown", (event) => event.key === "f" && (event.ctrlKey || event.metaKey) && setSearching(true));
  return searching;
}

/** A concern may name a renamed file by its old path. @param {File[]} files @param {string} path */
function pathNow(files, path) {
  if (files.some((file) => file.path === path)) return path;
  return files.find((file) => file.oldPath === path)?.path ?? path;
}

/**
 * The tree beside the diffs.
 * @param {{projectId: string, review: Review, comments: import("./comments.js").Comments, start?: string, range: Children,
 *   actions: Children, empty: Children, onPick: (path: string) => void}} props
 */
export function Files({ projectId, review, comments, start, range, actions, empty, onPick }) {
  const { task, base, tree } = review;
  const marks = useMarks(`${projectId} ${task.id} ${review.sinceLast ? "since" : "all"}`);
  const [settings, set] = useStored("settings");
  const [filter, setFilter] = useState("");
  const [opened, setOpened] = useState(/** @type {Map<string, boolean>} */ (new Map()));
  const filterField = useRef(/** @type {HTMLInputElement | null} */ (null));
  const position = usePosition(start && pathNow(review.files, start));
  const room = useRoom();
  const split = room && settings.get("layout") === "split";

  const entries = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return entriesOf(review.files.filter((file) => file.path.toLowerCase().includes(wanted)), review.readFirst);
  }, [review, filter]);
  const files = useMemo(() => entries.flatMap(({ file }) => file ?? []), [entries]);
  const whole = useSearching() && files.length <= mostToSearch;
  const at = Math.max(files.findIndex((file) => file.path === position.current), 0);
  const viewed = review.files.filter(marks.viewed).length;

  const isOpen = (/** @type {File} */ file) => opened.get(file.path + file.id) ?? !marks.viewed(file);
  const setOpen = (/** @type {File} */ file, /** @type {boolean} */ open) => {
    setOpened((last) => new Map(last).set(file.path + file.id, open));
    // Folding a file from the middle of it would otherwise land the reader somewhere further down.
    const card = position.list.current?.querySelector('[data-current="true"]');
    if (!open && file === files[at] && card && card.getBoundingClientRect().top < 0) position.go(file.path);
  };
  const setViewed = (/** @type {File} */ file, /** @type {boolean} */ value) => {
    marks.set(file, value);
    setOpen(file, !value);
  };
  const go = (/** @type {string | undefined} */ path) => {
    if (!path) return;
    position.go(path);
    onPick(path);
  };
  useLayoutEffect(() => fileAskedFor.subscribe((path) => {
    setFilter(""); // or it might hide the file
    position.go(pathNow(review.files, path));
  }), [review]);
  useKeys({
    j: () => go(files[at + 1]?.path),
    k: () => go(files[at - 1]?.path),
    v() {
      if (!files[at]) return;
      setViewed(files[at], !marks.viewed(files[at]));
      if (!marks.viewed(files[at])) go(files[at + 1]?.path);
    },
    c() {
      const gutter = position.list.current?.querySelector('[data-current="true"] .rv-line:not([data-kind="context"]) .rv-gutter');
      if (gutter instanceof HTMLElement) gutter.focus();
    },
    s: () => set("layout", split ? "unified" : "split"),
    "/": () => filterField.current?.focus(),
  });

  const shared = { source: { projectId, taskId: task.id, base, tree }, split, whole, comments };
  /** @param {File} file */
  const card = (file) =>
    html`<${FileCard} key=${file.path} ...${shared} file=${file} open=${isOpen(file)} current=${file === files[at]}
      viewed=${marks.viewed(file)} lapsed=${marks.lapsed(file)}
      onOpen=${setOpen.bind(null, file)} onViewed=${setViewed.bind(null, file)} />`;
  /** @param {File[]} run @param {number} i */
  const cards = (run, i) =>
    html`<${Near} key=${i} name=${`${run[0].id} ${split}`} keep=${whole || run.includes(files[at])} draw=${() => run.map(card)}
      guess=${run.reduce((sum, file) => sum + cardHeight(file, isOpen(file)), 0)} />`;

  const any = review.files.length > 0;
  return html`<div>
    <div class="rv-toolbar">
      ${range}
      ${room && any && html`<${Choice} label="Layout" value=${split ? "split" : "unified"} options=${{ unified: "Unified", split: "Split" }}
        onChange=${set.bind(null, "layout")} />`}
      <label class="rv-progress grow">
        ${any && html`<progress max=${review.files.length} value=${viewed} />${viewed} of ${review.files.length} viewed`}
      </label>
      ${actions}
    </div>
    ${!any && empty}
    <div class="rv-body" hidden=${!any}>
      <aside>
        <input class="input" type="search" placeholder="Filter files" aria-label="Filter files" ref=${filterField} value=${filter}
          onInput=${() => setFilter(filterField.current?.value ?? "")} />
        <${Tree} entries=${entries} current=${files[at]?.path} viewed=${marks.viewed} comments=${comments.byPath} onPick=${go} />
        <p class="rv-keys"><kbd>j</kbd> <kbd>k</kbd> files <kbd>v</kbd> viewed <kbd>c</kbd> lines</p>
      </aside>
      <div ref=${position.list}>
        ${runs(files, 20).map(cards)}
        ${files.length === 0 && html`<${Empty} icon="file" title="No changed file has that in its path">
          <button class="button" onClick=${() => setFilter("")}>Clear the filter</button>
        <//>`}
      </div>
    </div>
  </div>`;
}
