// The plan of a landing, which the user sees before anything moves.
import { post, useAction } from "../../lib/api.js";
import { changed } from "../../lib/changes.js";
import { Dialog } from "../../lib/dialog.js";
import { plural, visible } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useEffect, useState } from "../../lib/view.js";
import { Obstacles, Warnings } from "./obstacles.js";
import { PlannedTasks } from "./plan-tasks.js";

/** @import { Landing, LandOptions, Plan, Remedy, ShownTask } from "./types.js" */

/** @typedef {{tasks: ShownTask[], options: LandOptions, asks?: "branch" | "message"}} Request asks is an option that the user has yet to fill in */

/** @param {{options: LandOptions, asks?: string, disabled: boolean, onChange: (options: LandOptions) => void}} props */
function Options({ options, asks, disabled, onChange }) {
  const [startsOpen] = useState(Boolean(asks || options.squash || options.branch || options.message));
  /** @param {{target: HTMLInputElement}} event */
  const change = ({ target }) => onChange({ ...options, [target.name]: target.type === "checkbox" ? target.checked : target.value });
  return html`<details class="land-options" open=${startsOpen}>
    <summary>Options</summary>
    <fieldset class="stack" disabled=${disabled} onInput=${change}>
      <label class="choice"><input type="checkbox" name="squash" checked=${Boolean(options.squash)} /><span>One commit for each task</span></label>
      <label class="field">Branch<input class="input" name="branch" value=${options.branch ?? ""} autofocus=${asks === "branch"}
        autocomplete="off" spellcheck=${false} placeholder="The target, or one such as fix/login for a pull request" /></label>
      <label class="field">Commit message<textarea class="input" name="message" rows="2" value=${options.message ?? ""} autofocus=${asks === "message"}
        placeholder="Each task's own" /></label>
    </fieldset>
  </details>`;
}

/** @param {{landing: Landing}} props */
function Destination({ landing }) {
  const branch = html`<code>${visible(landing.branch)}</code>`;
  const place = landing.before ? html`${branch}, now at <code>${landing.before.slice(0, 10)}</code>` : html`the new branch ${branch}`;
  return html`<p class="muted">If the checks pass on the merged work, it lands on ${place}. This pushes nothing, and you can undo it.</p>`;
}

/** @param {Plan} plan */
const isDoubtful = ({ landing, cautions = [] }) => Boolean(landing?.unread) || cautions.some(({ failures }) => failures);

/**
 * It keeps the tasks and trees with which it was opened, whatever the page shows by now.
 * @param {{projectId: string, request: Request, onClose: () => void, onLand: (body: object) => void, onRemedy: (remedy: Remedy, request: Request) => void}} props
 */
export function PlanDialog({ projectId, request, onClose, onLand, onRemedy }) {
  const { tasks, asks } = request;
  const { busy, error, run } = useAction();
  const [options, setOptions] = useState(request.options);
  const [made, setMade] = useState(/** @type {{plan: Plan, options: LandOptions} | null} */ (null));
  const makePlan = () => run(async () => {
    setMade(null);
    const plan = await post("/api/land/plan", projectId, { tasks, ...options }).catch((refusal) => {
      changed.set(projectId); // the page behind may be out of date
      throw refusal;
    });
    setMade({ plan, options });
  });
  useEffect(() => void (asks || makePlan()), []);

  // A plan for other options is not shown, and cannot be landed.
  const plan = made?.options === options ? made.plan : undefined;
  const landing = plan?.landing;
  let label = plan || error ? "Try again" : "Show the plan";
  if (landing) label = isDoubtful(plan) ? "Land anyway" : `Land on ${visible(landing.branch)}`;
  return html`<${Dialog} title="Land ${tasks.length === 1 ? tasks[0].id : plural(tasks.length, "task")}?" onClose=${onClose} closeLabel="Cancel"
    onSubmit=${landing ? () => onLand({ tasks, ...options, plan: plan.id }) : makePlan}
    button=${html`<button class="button land-remedy ${landing ? "primary" : ""}" aria-disabled=${busy}>${busy ? "Planning…" : label}</button>`}>
    <div class="stack land-plan">
      ${busy && html`<p class="muted" role="status">Seeing what would land…</p>`}
      <${ErrorNote} error=${error} />
      ${landing && html`<${Destination} landing=${landing} />
        <${PlannedTasks} projectId=${projectId} landing=${landing} cautions=${plan.cautions} onLeave=${onClose} />`}
      <${Warnings} warnings=${plan?.warnings} />
      <${Obstacles} projectId=${projectId} obstacles=${plan?.obstacles} onRemedy=${(/** @type {Remedy} */ remedy) => onRemedy(remedy, { tasks, options })} />
    </div>
    <${Options} options=${options} asks=${asks} disabled=${busy} onChange=${setOptions} />
  <//>`;
}
