// The Land button, or what is in its place.
import { failureOf } from "../../lib/api.js";
import { plural, visible } from "../../lib/format.js";
import { ErrorNote } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { Obstacles, RemedyControl } from "./obstacles.js";

/** @import { Controls } from "./obstacles.js" */
/** @import { Offer, ShownTask } from "./types.js" */

/** Stands in for the button's line, so that the page does not jump when that comes. */
export function OfferToCome() {
  return html`<div class="land-line"><p class="muted">Seeing whether this can land…</p></div>`;
}

/** @param {Controls & {offer: Offer, shown: ShownTask[], onPlan: () => void}} props */
export function OfferToLand({ offer, shown, onPlan, ...controls }) {
  const { canLand, obstacles = [], withheld, updates = [] } = offer;
  const target = html`<code>${visible(offer.target ?? "")}</code>`;
  if (offer.landed) return html`<div class="land-line"><p class="muted">This work is on ${target}.</p></div>`;
  const updateControls = controls.onRemedy ? updates.map((remedy) => html`<${RemedyControl} key=${remedy.action} remedy=${remedy} ...${controls} />`) : [];
  if (canLand) {
    return html`<div class="land-line">
      <div class="grow">
        <strong>${shown.length === 1 ? shown[0].id : plural(shown.length, "task")} can land on ${target}</strong>
        <small>${controls.held ? "Read it first." : "You see the plan first."}</small>
      </div>
      ${updateControls}
      ${!controls.held && html`<button class="button primary" aria-disabled=${controls.busy} onClick=${() => controls.busy || onPlan()}>Land…</button>`}
    </div>`;
  }
  const wouldOffer = obstacles.length === 0 || obstacles.some(({ remedies }) => remedies);
  return html`<${Obstacles} obstacles=${obstacles} ...${controls} />
    ${updateControls.length > 0 && html`<div class="row">${updateControls}</div>`}
    ${withheld && wouldOffer && html`<${ErrorNote} error=${failureOf(withheld)} tone="warn" />`}`;
}

/** @param {Controls & {clashing: ShownTask[]}} props */
export function OfferToResolve({ clashing, ...controls }) {
  return html`<div class="land-line">
    <div class="grow">
      <strong>${clashing.length === 1 ? `${clashing[0].id} does` : `${clashing.length} tasks do`} not fit</strong>
      <small>The agents can fit their work to the rest. Nothing lands until you have seen that.</small>
    </div>
    <${RemedyControl} remedy=${{ action: "resolve" }} ...${controls} />
  </div>`;
}
