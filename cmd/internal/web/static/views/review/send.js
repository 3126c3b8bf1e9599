import { post, useAction } from "../../lib/api.js";
import { Dialog } from "../../lib/dialog.js";
import { plural } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { ErrorNote } from "../../lib/parts.js";
import { withheldFor, WithheldNotes } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { placeOf } from "./code.js";
import { Author } from "./comments.js";

/** @import { Comment, Review } from "./types.js" */

/** Records the review's tree as the last look, unless the work has moved on. @param {string} projectId @param {Review} review */
export const markSeen = (projectId, { task, tree }) => post(`/api/tasks/${task.id}/seen`, projectId, { tree });

/** The button that sends the unsent comments, after showing them. @param {{projectId: string, review: Review, unsent: Comment[]}} props */
export function Send({ projectId, review, unsent }) {
  const [open, setOpen] = useState(false);
  const [text, setText] = useState("");
  const action = useAction();
  const { task } = review;
  const canReply = task.actions.includes("reply");
  const withheld = withheldFor(task, "reply");

  const send = () => action.run(async () => {
    // The look comes first, or it could take in the agent's answer.
    await markSeen(projectId, review);
    await post(`/api/tasks/${task.id}/reply`, projectId, { text, comments: true });
    setText("");
    setOpen(false);
  });
  return html`<button class="button small primary" onClick=${() => setOpen(true)}>
      <${Icon} name="message" />Send ${plural(unsent.length, "comment")}
    </button>
    ${open && html`<${Dialog} title="Send ${plural(unsent.length, "comment")} to ${task.agent || "the agent"}" onClose=${() => setOpen(false)} closeLabel="Not yet"
      onSubmit=${send} button=${html`<button class="button primary" disabled=${action.busy || !canReply}>Send to the agent</button>`}>
      <p class="muted">It gets each with its lines, goes on in the same worktree, and is judged again.</p>
      <ul class="list rv-send">
        ${unsent.map((comment) => html`<li>
          <code class="muted">${placeOf(comment)}</code> <${Author} comment=${comment} />
          <p class="prose">${comment.text}</p>
        </li>`)}
      </ul>
      <label class="field">Anything else?
        <textarea class="input" rows="3" placeholder="Optional" autofocus value=${text}
          onInput=${(/** @type {{target: HTMLTextAreaElement}} */ event) => setText(event.target.value)} />
      </label>
      <${WithheldNotes} withheld=${withheld} />
      ${!canReply && withheld.length === 0 && html`<p class="note warn">The comments are kept, and can be sent once an agent has finished a run of this task.</p>`}
      <${ErrorNote} error=${action.error} />
    <//>`}`;
}
