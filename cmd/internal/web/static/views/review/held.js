// A diff stands still under a draft, even if its file has changed or gone, so that the draft stays on its line.
import { html } from "../../lib/view.js";
import { FileLink } from "./file-link.js";

/** @import { Comments, Draft } from "./comments.js" */
/** @import { File, Review } from "./types.js" */

/**
 * The drafts whose diff the review no longer has.
 * @param {Comments} comments
 * @param {File[]} files
 */
export const draftsLeftBehind = ({ drafts }, files) => drafts.filter((draft) => !files.some(({ id }) => id === draft.file.id));

/** The drafts that keep a diff of earlier work on the screen. @param {Review} review @param {Comments} comments */
export const draftsOnEarlierWork = (review, comments) => draftsLeftBehind(comments, review.files).filter(({ tree }) => tree !== review.tree);

/**
 * The files to draw.
 * @param {File[]} files
 * @param {Draft[]} leftBehind
 * @returns {File[]}
 */
export function withHeldDiffs(files, leftBehind) {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const { file, base, tree } of leftBehind) byPath.set(file.path, { ...file, held: { base, tree } });
  return [...byPath.values()];
}

/**
 * Leads to the drafts that keep the work from being marked as read, since they may be anywhere in it.
 * @param {{projectId: string, review: Review, comments: Comments}} props
 */
export function HeldNote({ projectId, review, comments }) {
  const drafts = draftsOnEarlierWork(review, comments);
  if (drafts.length === 0) return null;
  return html`<div class="rv-warning rv-held" role="status" data-held="true">
    A half-written comment keeps an old diff on the screen. Add or cancel each of these before you mark the work as read:
    <ul>${drafts.map(({ file, line }) => html`<li><${FileLink} projectId=${projectId} taskId=${review.task.id} path=${file.path} line=${line} /></li>`)}</ul>
  </div>`;
}
