import { useResource } from "../../lib/api.js";
import { link } from "../../lib/links.js";
import { Empty } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { CommentCard } from "./cards.js";
import { placeOf } from "./code.js";

/** @import { Comment, Review } from "./types.js" */

/** @param {{projectId: string, review: Review, comments: import("./comments.js").Comments, send: import("../../lib/view.js").Children}} props */
export function CommentsTab({ projectId, review, comments, send }) {
  const { id } = review.task;
  /** @type {import("../../lib/api.js").Resource<Review>} */
  const { data } = useResource(review.sinceLast ? `/api/tasks/${id}/review` : null, projectId);
  const whole = review.sinceLast ? data : review;

  /**
   * A comment leads to the whole diff, which no look empties. Only a file that has come and gone is not in that.
   * @param {Comment} comment
   */
  const where = (comment) => {
    const showing = whole && [whole, review].find(({ files }) => files.some(({ path }) => path === comment.path));
    if (!showing) return placeOf(comment);
    const query = new URLSearchParams({ ...(showing.sinceLast && { since: "last" }), file: comment.path });
    return html`<a href="${link(projectId, "tasks", id, "review")}?${query}">${placeOf(comment)}</a>`;
  };

  if (comments.all.length === 0) {
    return html`<${Empty} icon="message" title="No comments yet">
      <p>Click a line's number in the diff to comment on it. Comments collect here until you send them to the agent.</p>
    <//>`;
  }
  return html`<div class="stack">
    ${send && html`<div class="rv-send-above">${send}</div>`}
    ${comments.all.map((comment) => html`<${CommentCard} key=${comment.id} comment=${comment} comments=${comments} quoted where=${where(comment)} />`)}
    ${send && html`<div class="rv-send-below">${send}</div>`}
  </div>`;
}
