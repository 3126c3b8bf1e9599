// The end of the page: which tasks are to land, which are not, and the landing itself.
import { unlessOffline } from "../../lib/api.js";
import { plural } from "../../lib/format.js";
import { ErrorNote, Panel } from "../../lib/parts.js";
import { NextSteps } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { LandPanel } from "../land/panel.js";
import { CleanLanded } from "./clean.js";
import { HeldByDraft } from "./held.js";
import { Mentions } from "./mentions.js";
import { shownAmong } from "./together.js";

/** @import { Loaded } from "./load.js" */
/** @import { Entry } from "./types.js" */

/** Why an open task does not land with the rest. @param {Entry} entry */
function whyNot({ changed, leftOut, now: { task, excepted, obstacle } }) {
  if (changed) return "it has changed since this page showed it";
  if (leftOut && task.standing === "passed") return "you have left it out";
  return excepted || obstacle || (task.standing === "passed" ? "it cannot land from here yet" : task.why || task.standing);
}

/** @param {Entry} entry */
const mentionOf = ({ id, now, unread }) => ({ id, title: now.task.title, unread });

/** @param {{projectId: string, loaded: Loaded, current: boolean, go: (part: string) => void}} props */
export function Landing({ projectId, loaded: { briefing, entries, behind, error, setLeftOut, showNew }, current, go }) {
  const [held, setHeld] = useState(0);
  const countHeld = (/** @type {number} */ by) => setHeld((last) => last + by);
  const together = briefing?.together;
  const shown = shownAmong(entries, together?.fit ?? []);
  // A task that is refused by itself is nothing that an agent could fit to the others.
  const clashes = (together?.leftOut ?? []).filter((clash) => clash.kind !== "refused" || clash.with);
  const clashing = shownAmong(entries, clashes.map(({ task }) => task));

  const lands = (/** @type {Entry} */ entry) => shown.some(({ id }) => id === entry.id);
  const landing = entries.filter(lands);
  const staying = entries.filter((entry) => !lands(entry) && !entry.now.over);
  const unread = landing.filter((entry) => entry.unread).map(({ id }) => id);
  const pullSteps = (briefing?.next ?? []).filter(({ command }) => command.startsWith("git deckent pr "));
  const changed = entries.filter((entry) => entry.changed);
  const showAllNew = () => {
    changed.forEach(showNew);
    go(changed[0].id);
  };

  return html`<div class="stack br-landing" data-part="landing" data-current=${current} tabindex="-1">
    <${ErrorNote} error=${unlessOffline(error)} />
    ${landing.length > 0 && html`<${Panel} title="To land" count=${landing.length}>
      <div class="stack padded">
        <${Mentions} mentions=${landing.map(mentionOf)} go=${go} />
        ${landing.map(({ id, review }) => html`<${HeldByDraft} key=${id} projectId=${projectId} review=${review} count=${countHeld} go=${go} />`)}
        ${unread.length > 0 && html`<div class="note warn"><div class="row">
          <span class="grow">You have not read ${unread.length} of these.</span>
          <button class="button small" onClick=${() => setLeftOut(unread, true)}>Leave out the unread</button>
        </div></div>`}
      </div>
    <//>`}
    ${staying.length > 0 && html`<${Panel} title="Not to land" count=${staying.length}>
      <div class="stack padded">
        <${Mentions} mentions=${staying.map((entry) => ({ ...mentionOf(entry), why: whyNot(entry) }))} go=${go} />
        ${changed.length > 0 && html`<div><button class="button small" onClick=${showAllNew}>Show the new work of ${plural(changed.length, "task")}</button></div>`}
        ${together?.targetFails && html`<${NextSteps} steps=${briefing?.next} />`}
      </div>
    <//>`}
    <div class="stack br-land" inert=${behind}>
      <${LandPanel} projectId=${projectId} shown=${shown} clashing=${clashing} held=${held > 0} anyLanding />
    </div>
    ${pullSteps.length > 0 && html`<${Panel} title="In your terminal"><div class="stack padded"><${NextSteps} steps=${pullSteps} /></div><//>`}
    <${CleanLanded} projectId=${projectId} entries=${entries} />
  </div>`;
}
