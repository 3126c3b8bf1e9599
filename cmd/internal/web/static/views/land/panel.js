// Landing the tasks that are on the screen: the offer, the plan, the progress and the outcome.
import { unlessOffline, useResource } from "../../lib/api.js";
import { visible } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { html, useEffect, useRef, useState } from "../../lib/view.js";
import { useUntilAnswered } from "./answered.js";
import { OfferToCome, OfferToLand, OfferToResolve } from "./offer.js";
import { Ended, Landed } from "./outcome.js";
import { PlanDialog } from "./plan.js";
import { Progress } from "./progress.js";
import { useLandingSteps } from "./steps.js";

/** @import { LandOptions, Offer, Outcome, Remedy, ShownTask } from "./types.js" */

/** @type {Record<string, string>} */
const titles = { land: "Checking and landing", resolve: "Resolving the clashes", update: "Updating", undo: "Taking the landing back" };

/** Such work has progress and an outcome. @param {string} doing */
const isLong = (doing) => doing === "land" || doing === "resolve";

/** @param {ShownTask[]} tasks */
const idsOf = (tasks) => tasks.map(({ id }) => id).sort().join();

/** The offer for the tasks, or the one before while that loads. @param {string} projectId @param {ShownTask[]} shown */
function useOffer(projectId, shown) {
  /** @type {import("../../lib/api.js").Resource<Offer>} */
  const { data, error, reload } = useResource(`/api/land?tasks=${idsOf(shown)}`, projectId);
  // An edit in a worktree changes no record.
  useEffect(reload, [shown.map(({ tree }) => tree).join()]);
  const last = useRef(data);
  last.current = data ?? last.current;
  return { offer: last.current, isCurrent: Boolean(data), error, reload };
}

/** Whether an outcome that moved no branch is about work that is on the screen, as it is there. @param {Outcome} outcome @param {ShownTask[]} tasks */
function isAbout(outcome, tasks) {
  const hasLanded = !outcome.obstacles && outcome.landing?.after !== outcome.landing?.before;
  const shared = outcome.tasks.filter(({ id }) => tasks.some((task) => task.id === id));
  return !hasLanded && shared.length > 0 && shared.every(({ id, tree }) => tasks.some((task) => task.id === id && task.tree === tree));
}

/** Leaves out the remedies that would act on a task which is not on the screen. @param {Outcome} outcome @param {ShownTask[]} tasks */
function withinReach(outcome, tasks) {
  const isShown = (/** @type {string} */ id) => tasks.some((task) => task.id === id);
  const reaches = (/** @type {Remedy} */ remedy) => remedy.action === "review" || (remedy.tasks ?? outcome.tasks.map(({ id }) => id)).every(isShown);
  return { ...outcome, obstacles: outcome.obstacles?.map((obstacle) => ({ ...obstacle, remedies: obstacle.remedies?.filter(reaches) })) };
}

/**
 * @param {object} props
 * @param {string} props.projectId
 * @param {ShownTask[]} props.shown the tasks to land, with the trees that are on the screen
 * @param {ShownTask[]} [props.clashing] other tasks on the screen, which have passed but do not fit
 * @param {boolean} [props.anyLanding] offers to undo the last landing even if it had none of these tasks
 * @param {boolean} [props.held] offers no landing, because the work has changed under its reader
 */
export function LandPanel({ projectId, shown, clashing = [], anyLanding, held }) {
  const { offer, isCurrent, error, reload } = useOffer(projectId, shown);
  const [dismissed, dismiss] = useState("");
  const hideOutcome = () => dismiss(offer?.outcome?.endedAt ?? "");
  const steps = useLandingSteps(projectId, hideOutcome);
  const dismissOutcome = () => {
    steps.clear();
    hideOutcome();
  };
  const onScreen = [...shown, ...clashing];
  const begun = useUntilAnswered(steps.doing, error ?? offer);
  // The answer tells more of a landing or a resolving that has failed. Any other failure can show at once.
  const doing = (steps.error && !isLong(begun) ? "" : begun) || offer?.running;
  const mayAct = Boolean(offer) && (!offer?.withheld || offer.withheld.code === "untrusted");
  /** The controls for the remedies to a landing of these tasks. @param {ShownTask[]} tasks @param {LandOptions} options */
  const controlsFor = (tasks, options = {}) => ({
    projectId, held, busy: Boolean(doing) || !isCurrent,
    onRemedy: mayAct ? (/** @type {Remedy} */ remedy) => steps.applyRemedy(remedy, { tasks, options }) : undefined,
  });

  const { outcome, last } = offer ?? {};
  const ended = outcome && outcome.endedAt !== dismissed && isAbout(outcome, onScreen) ? withinReach(outcome, onScreen) : undefined;
  const landed = last && (anyLanding || shown.some(({ id }) => last.tasks.includes(id))) ? last : undefined;
  // The offer is a forecast, and a landing of the same tasks that has just failed knows better.
  const hasFailed = ended?.doing === "land" && Boolean(ended.obstacles) && idsOf(ended.tasks) === idsOf(shown);
  const offersLanding = shown.length > 0 && !hasFailed && !(landed && (offer?.landed || offer?.published));
  const parts = doing
    ? [isLong(doing)
        ? html`<${Progress} projectId=${projectId} doing=${doing} title=${titles[doing]} onIdle=${begun ? undefined : reload} />
            <small>It goes on if you close this tab.</small>`
        : html`<div class="land-line" role="status"><span class="badge accent live">${titles[doing]}</span></div>`]
    : [
        // An outcome says more of the same refusal.
        steps.error && !ended && html`<${ErrorNote} error=${steps.error} />`,
        unlessOffline(error) && html`<${ErrorNote} error=${error} />`,
        steps.news && html`<p class="note" role="status">${visible(steps.news)}</p>`,
        ended && html`<${Ended} outcome=${ended} mayRetry=${hasFailed} onDismiss=${dismissOutcome} ...${controlsFor(ended.tasks, ended.options)} />`,
        landed && html`<${Landed} last=${landed} outcome=${outcome} busy=${steps.busy} onUndo=${mayAct ? steps.undo : undefined} />`,
        offersLanding && (offer
          ? html`<${OfferToLand} offer=${offer} shown=${shown} onPlan=${() => steps.plan({ tasks: shown, options: {} })} ...${controlsFor(shown)} />`
          : !error && html`<${OfferToCome} />`),
        clashing.length > 0 && offer && !offer.withheld && html`<${OfferToResolve} clashing=${clashing} ...${controlsFor(onScreen)} />`,
      ];
  return html`${parts.some(Boolean) && html`<section class="card land" aria-label="Landing">${parts}</section>`}
    ${steps.planning && html`<${PlanDialog} key=${steps.planning.key} projectId=${projectId} request=${steps.planning}
      onClose=${steps.closePlan} onLand=${steps.land} onRemedy=${steps.applyRemedy} />`}`;
}
