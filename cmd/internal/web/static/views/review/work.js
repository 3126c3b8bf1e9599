import { html, useRef } from "../../lib/view.js";
import { FindingsElsewhere } from "./cards.js";
import { useComments } from "./comments.js";
import { Warnings } from "./evidence.js";
import { useFiles } from "./files.js";
import { HeldNote } from "./held.js";
import { useNear } from "./near.js";
import { useSend } from "./send.js";

/**
 * One task's warnings, concerns, findings, and diffs with their comments. A page may have many:
 * each fetches only what is near the viewport, and the keys act in the one that is active.
 * Sending comments counts as a look, so the page must show the review's `Account` too.
 * @param {{projectId: string, review: import("./types.js").Review, active?: boolean}} props
 */
export function Work({ projectId, review, active = false }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const comments = useComments(projectId, review.task.id, useNear(box));
  const { cards } = useFiles({ projectId, review, comments, active });
  const send = useSend(projectId, review, comments);
  return html`<div class="rv-work" ref=${box}>
    <${Warnings} projectId=${projectId} review=${review} />
    <${HeldNote} projectId=${projectId} review=${review} comments=${comments} />
    <${FindingsElsewhere} comments=${comments} files=${review.files} />
    ${cards}
    ${send.button && html`<div class="row end">${send.button}</div>`}
    ${send.dialog}
  </div>`;
}
