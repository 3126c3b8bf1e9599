// What the reader has had before them, which is all that a click may mark as read, or land.
import { ApiError, post } from "../../lib/api.js";
import { useRef } from "../../lib/view.js";
import { draftsOnEarlierWork } from "./held.js";

/** @import { Comments } from "./comments.js" */
/** @import { Review } from "./types.js" */
/** @typedef {{tree: string, account: string}} Look */

/**
 * What is on the screen. A diff that stands still under a draft may be of an earlier tree.
 * @param {Review} review
 * @param {Comments} comments
 * @returns {Look}
 */
export function lookAt(review, comments) {
  const earlier = draftsOnEarlierWork(review, comments).at(0);
  return { tree: earlier?.tree ?? review.tree, account: review.account };
}

/**
 * The page follows the work, and the reader may not have. This tells whether the work is
 * other than it was when the page opened, and has not been marked as read since.
 * @param {Review} review
 * @param {Comments} comments
 */
export function useChangedSinceOpened(review, comments) {
  const opened = useRef(lookAt(review, comments));
  if (!review.task.unread) opened.current = review;
  const { tree, account } = opened.current;
  return tree !== review.tree || account !== review.account;
}

/** Records a look, unless the work has moved on. @param {string} projectId @param {string} taskId @param {Look} look */
export async function markSeen(projectId, taskId, look) {
  const { seen } = await post(`/api/tasks/${taskId}/seen`, projectId, look);
  if (!seen) throw new ApiError("the work changed while you were reading, so no look was recorded", "refused", "read it as it is now, and try again");
}
