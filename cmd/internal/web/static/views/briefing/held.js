import { html, useLayoutEffect } from "../../lib/view.js";
import { useComments } from "../review/comments.js";
import { lookAt } from "../review/look.js";

/** @import { Review } from "../review/types.js" */

/**
 * Says so if a half-written comment keeps an old diff of the task on the screen, since other work than that would land.
 * @param {{projectId: string, review: Review, count: (by: number) => void, go: (id: string) => void}} props count is told when that begins and ends
 */
export function HeldByDraft({ projectId, review, count, go }) {
  const { id } = review.task;
  const isHeld = lookAt(review, useComments(projectId, id, false)).tree !== review.tree;
  useLayoutEffect(() => {
    if (!isHeld) return undefined;
    count(1);
    return () => count(-1);
  }, [isHeld]);
  return isHeld && html`<div class="note warn"><div class="row">
    <span class="grow">A half-written comment keeps an old diff of ${id} on the screen. Add or cancel it before you land.</span>
    <button class="button small" data-harmless onClick=${() => go(id)}>Go to ${id}</button>
  </div></div>`;
}
