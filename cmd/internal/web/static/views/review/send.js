import { post, useAction } from "../../lib/api.js";
import { Dialog } from "../../lib/dialog.js";
import { useDraft } from "../../lib/drafts.js";
import { plural, visible } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { submitOnEnter } from "../../lib/keys.js";
import { ErrorNote } from "../../lib/parts.js";
import { withheldFor, WithheldNotes } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { Author } from "./cards.js";
import { placeOf } from "./code.js";
import { lookAt } from "./look.js";

/** @import { Comments } from "./comments.js" */
/** @import { Comment, Review } from "./types.js" */

/** @param {Comment[]} comments */
const idsOf = (comments) => comments.map(({ id }) => id);

/** @param {{task: Review["task"]}} props */
function WhyNotYet({ task }) {
  const withheld = withheldFor(task, "reply");
  if (withheld.length > 0) return html`<${WithheldNotes} withheld=${withheld} />`;
  const once = task.actions.includes("restore") ? "you have restored this task, which has been cleaned" : "an agent has finished a run of this task";
  return html`<p class="note warn">The comments are kept, and can be sent once ${once}.</p>`;
}

/**
 * It sends the comments, and marks the work, as they were when it opened.
 * @param {{projectId: string, review: Review, comments: Comments, changed: boolean, onClose: () => void}} props
 */
function SendDialog({ projectId, review, comments, changed, onClose }) {
  const { task } = review;
  const [look] = useState(() => lookAt(review, comments));
  const [listed, setListed] = useState(comments.unsent);
  const [text, setText] = useDraft(`${projectId} ${task.id} with comments`);
  const action = useAction();
  const canReply = task.actions.includes("reply");
  const outdated = !action.busy && idsOf(listed).join() !== idsOf(comments.unsent).join();
  const ready = canReply && !outdated && listed.length > 0;
  const willMark = look.tree === review.tree && look.account === review.account;
  const halfWritten = comments.drafts.filter((draft) => draft.text.trim()).map(({ file, line }) => placeOf({ path: file.path, line }));

  const send = async () => {
    await post(`/api/tasks/${task.id}/comments/send`, projectId, { comments: idsOf(listed), text, ...look });
    setText("");
    onClose();
  };
  const listAgain = () => {
    action.clear();
    setListed(comments.unsent);
  };
  return html`<div class="rv-dialog" onKeyDown=${submitOnEnter}>
    <${Dialog} title="Send ${plural(listed.length, "comment")} to ${task.agent || "the agent"}" onClose=${onClose} closeLabel="Not yet"
      onSubmit=${() => ready && action.run(send)}
      button=${html`<button class="button primary" title="Ctrl+Enter" disabled=${action.busy || !ready}>Send to the agent</button>`}>
      <p class="muted">It gets each with its lines, goes on in the same worktree, and is judged again.
        ${willMark ? " Sending marks the work on this page as read." : " The work stays unread, since some of it is newer than what you saw."}</p>
      <ul class="list rv-send">
        ${listed.map((comment) => html`<li>
          <code class="muted">${placeOf(comment)}</code> <${Author} comment=${comment} />
          <p class="prose">${visible(comment.text)}</p>
        </li>`)}
      </ul>
      <label class="field">Anything else?
        <textarea class="input" rows="3" placeholder="Optional" autofocus value=${text}
          onInput=${(/** @type {{target: HTMLTextAreaElement}} */ event) => setText(event.target.value)} />
      </label>
      ${changed && !action.busy && html`<p class="note warn">The work has changed while this page was open.</p>`}
      ${halfWritten.length > 0 && html`<p class="note warn">Half written, and so not sent: ${halfWritten.join(", ")}</p>`}
      ${outdated && html`<div class="note warn" role="status">
        The comments have changed since this list was made.
        <p><button type="button" class="button small" onClick=${listAgain}>List them again</button></p>
      </div>`}
      ${!canReply && !action.busy && html`<${WhyNotYet} task=${task} />`}
      <${ErrorNote} error=${action.error} />
    <//>
  </div>`;
}

/**
 * The button that sends the unsent comments, if there are any, and the dialog that shows them first. The button may be drawn twice.
 * @param {string} projectId @param {Review} review @param {Comments} comments
 * @param {boolean} [changed] whether to warn that the reader may have missed a change
 */
export function useSend(projectId, review, comments, changed = false) {
  const [open, setOpen] = useState(false);
  const count = comments.unsent.length;
  return {
    button: count > 0 && html`<button class="button small primary" onClick=${() => setOpen(true)}>
      <${Icon} name="message" />Send ${plural(count, "comment")}
    </button>`,
    dialog: open && html`<${SendDialog} projectId=${projectId} review=${review} comments=${comments} changed=${changed} onClose=${() => setOpen(false)} />`,
  };
}
