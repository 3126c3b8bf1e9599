// The user's next words to a task's agent.
import { post, submit, useAction } from "../../lib/api.js";
import { useDraft } from "../../lib/drafts.js";
import { Icon } from "../../lib/icons.js";
import { submitOnEnter } from "../../lib/keys.js";
import { ErrorNote } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @param {{projectId: string, task: import("../../lib/types.js").Task}} props */
export function ReplyForm({ projectId, task }) {
  const { busy, error, run } = useAction();
  const [text, write] = useDraft(`${projectId} ${task.id} reply`);
  const send = () => run(async () => {
    await post(`/api/tasks/${task.id}/reply`, projectId, { text });
    write("");
  });
  return html`<form class="card stack" onSubmit=${submit(send)} onKeyDown=${submitOnEnter}>
    <label class="field">
      Reply to the agent
      <textarea class="input" name="text" rows="3" required placeholder="What should it do next?"
        value=${text} onInput=${(/** @type {{target: HTMLTextAreaElement}} */ { target }) => write(target.value)} />
    </label>
    <${ErrorNote} error=${error} />
    <div class="row">
      <small class="grow">It goes on in the same worktree and conversation.</small>
      <button class="button" aria-disabled=${busy}><${Icon} name="message" />Send reply</button>
    </div>
  </form>`;
}
