// The diffs of a review, one under the other, and the keys that move among them.
import { useKeys } from "../../lib/keys.js";
import { useWindowEvent } from "../../lib/signal.js";
import { html, useLayoutEffect, useMemo, useState } from "../../lib/view.js";
import { useDraftsOfEarlierRelease } from "./comments.js";
import { cardHeight, FileCard } from "./file.js";
import { draftsLeftBehind, withHeldDiffs } from "./held.js";
import { Near, runs } from "./near.js";
import { fileAskedFor, firstInSight, usePosition } from "./position.js";
import { useLayout, useMarks } from "./stored.js";
import { entriesOf } from "./tree.js";

/** @import { File, Review } from "./types.js" */

const mostToSearch = 300; // files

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

/** Prefers a line that is in sight, and among those a changed one. @param {HTMLElement} card */
function focusLine(card) {
  /** @type {HTMLElement[]} */
  const all = Array.from(card.querySelectorAll("button.rv-gutter"));
  const changed = all.filter((gutter) => gutter.parentElement?.dataset.kind !== "context");
  (firstInSight(changed) ?? firstInSight(all) ?? changed.at(0))?.focus();
}

/**
 * @param {{projectId: string, review: Review, comments: import("./comments.js").Comments, active: boolean, filter?: string,
 *   start?: string, onPick?: (path: string) => void}} options only an active list takes keys
 */
export function useFiles({ projectId, review, comments, active, filter = "", start, onPick }) {
  const { task, base, tree } = review;
  const marks = useMarks(`${projectId} ${task.id} ${review.sinceLast ? "since" : "all"}`);
  const layout = useLayout();
  const [opened, setOpened] = useState(/** @type {Map<string, boolean>} */ (new Map()));
  const position = usePosition(start && pathNow(review.files, start));

  useDraftsOfEarlierRelease(projectId, review, comments);
  const leftBehind = draftsLeftBehind(comments, review.files);
  const entries = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return entriesOf(withHeldDiffs(review.files, leftBehind).filter((file) => file.path.toLowerCase().includes(wanted)), review.readFirst);
  }, [review, filter, leftBehind.map(({ file }) => file.id).join()]);
  const files = useMemo(() => entries.flatMap(({ file }) => file ?? []), [entries]);
  const whole = useSearching() && active && files.length <= mostToSearch;
  const current = files.find((file) => file.path === position.current) ?? files.at(0);

  const isOpen = (/** @type {File} */ file) => opened.get(file.path + file.id) ?? !marks.viewed(file);
  const setOpen = (/** @type {File} */ file, /** @type {boolean} */ open) => {
    setOpened((last) => new Map(last).set(file.path + file.id, open));
    // Folding a file from the middle of it would otherwise land the reader somewhere further down.
    const card = position.cardInSight();
    if (!open && card?.dataset.path === file.path && card.getBoundingClientRect().top < 0) position.go(file.path);
  };
  const setViewed = (/** @type {File} */ file, /** @type {boolean} */ value) => {
    marks.set(file, value);
    setOpen(file, !value);
  };
  const go = (/** @type {string | undefined} */ path) => {
    if (!path) return;
    position.go(path);
    onPick?.(path);
  };
  useLayoutEffect(() => fileAskedFor.subscribe(({ taskId, path }) => taskId === task.id && position.go(pathNow(review.files, path))), [review]);

  /**
   * A key acts on the file in sight. If there is none, it only brings the current one into sight.
   * @param {(file: File, at: number, card: HTMLElement) => void} act
   */
  const onFileInSight = (act) => () => {
    const card = position.cardInSight();
    const at = files.findIndex((file) => file.path === card?.dataset.path);
    if (card && at >= 0) act(files[at], at, card);
    else go(current?.path);
  };
  const keys = {
    j: onFileInSight((file, at) => go((files[at + 1] ?? file).path)),
    k: onFileInSight((file, at) => go((files[at - 1] ?? file).path)),
    v: onFileInSight((file, at) => {
      const next = marks.viewed(file) ? file : files[at + 1] ?? file;
      setViewed(file, !marks.viewed(file));
      go(next.path);
    }),
    c: onFileInSight((file, _, card) => (isOpen(file) ? focusLine(card) : setOpen(file, true))),
    s: () => layout.choose(layout.split ? "unified" : "split"),
  };
  useKeys(active ? keys : {});

  /** @param {File} file */
  const card = (file) =>
    html`<${FileCard} key=${file.path} source=${{ projectId, taskId: task.id, base, tree, ...file.held }} file=${file} comments=${comments}
      split=${layout.split} whole=${whole} open=${isOpen(file)} current=${active && file === current} viewed=${marks.viewed(file)} lapsed=${marks.lapsed(file)}
      onOpen=${setOpen.bind(null, file)} onViewed=${setViewed.bind(null, file)} />`;
  /** @param {File[]} run @param {number} i */
  const drawRun = (run, i) =>
    html`<${Near} key=${i} name=${`${run[0].id} ${layout.split}`} keep=${whole || (active && run.some((file) => file === current))} draw=${() => run.map(card)}
      guess=${run.reduce((sum, file) => sum + cardHeight(file, isOpen(file)), 0)} />`;

  return { cards: html`<div ref=${position.list}>${runs(files, 20).map(drawRun)}</div>`, list: position.list, entries, files, current, marks, layout, go };
}
