// The review of a sprint, or of all open tasks: the briefing, then each task, then the landing.
import { unlessOffline } from "../../lib/api.js";
import { plural } from "../../lib/format.js";
import { useKeys } from "../../lib/keys.js";
import { link } from "../../lib/links.js";
import { Empty, ErrorNote, Loading, PageHeader } from "../../lib/parts.js";
import { html, useEffect } from "../../lib/view.js";
import { Landing } from "./landing.js";
import { useBriefing } from "./load.js";
import { usePlace } from "./place.js";
import { Summary } from "./summary.js";
import { TaskCard } from "./task.js";

/** @import { Briefing, Entry } from "./types.js" */

/** @param {{projectId: string, briefing: Briefing, sprintId?: string}} props */
function Header({ projectId, briefing: { sprints, loose, title }, sprintId }) {
  return html`<${PageHeader} title=${title || (sprintId ? `Review of ${sprints[0]}` : "Review of the open tasks")} detail=${html`
    ${sprints.map((id) => html`<a class="mono" href=${link(projectId, "sprints", id)}>${id}</a>`)}
    ${loose > 0 && html`<span>${plural(loose, sprints.length ? "other task" : "task")}</span>`}
    <span class="br-keys"><kbd>J</kbd> <kbd>K</kbd> tasks <kbd>r</kbd> read, and on <kbd>x</kbd> leave out <kbd>o</kbd> fold <kbd>L</kbd> landing</span>`} />`;
}

/** @param {{entries: Entry[], nextUnread?: string, go: (part?: string) => void}} props */
function Toolbar({ entries, nextUnread, go }) {
  const withWork = entries.filter(({ now }) => now.review && !now.over);
  const read = withWork.filter(({ unread }) => !unread).length;
  const changed = entries.filter((entry) => entry.changed);
  return html`<nav class="br-toolbar" aria-label="This review">
    <button class="button small" data-harmless onClick=${() => go("briefing")}>Briefing</button>
    <span role="status">${changed.length > 0 && html`<button class="button small warn" data-harmless onClick=${() => go(changed[0].id)}>
      ${changed.length} changed
    </button>`}</span>
    <label class="rv-progress grow">
      ${withWork.length > 0 && html`<progress max=${withWork.length} value=${read} />${read} of ${withWork.length} read`}
    </label>
    <button class="button small" data-harmless disabled=${!nextUnread} onClick=${() => go(nextUnread)}>Next unread</button>
    <button class="button small" data-harmless onClick=${() => go("landing")}>Landing</button>
  </nav>`;
}

/** @param {{projectId: string, sprintId?: string}} props */
export function BriefingPage({ projectId, sprintId }) {
  const loaded = useBriefing(projectId, sprintId);
  const { briefing, entries, error } = loaded;
  const { current, go, step } = usePlace();
  useKeys({ J: () => step(1), K: () => step(-1), L: () => go("landing") });
  useEffect(() => {
    if (current === "landing") loaded.catchUp();
  }, [current]);

  if (!briefing) {
    return html`<div class="page narrow"><${Loading} error=${error} />${error && html`<a href=${link(projectId)}>Back to the board</a>`}</div>`;
  }
  if (entries.length === 0) {
    return html`<div class="page narrow"><${Empty} icon="check" title="There is nothing to review">
      <p>The work of this project's open tasks shows here.</p><a class="button" href=${link(projectId, "new")}>New task</a>
    <//></div>`;
  }

  /** @param {string} part */
  const unreadAfter = (part) => entries.slice(entries.findIndex(({ id }) => id === part) + 1).find(({ unread }) => unread)?.id;
  return html`<div class="page br-page">
    <${Header} projectId=${projectId} briefing=${briefing} sprintId=${sprintId} />
    <${Toolbar} entries=${entries} nextUnread=${unreadAfter(current) ?? unreadAfter("briefing")} go=${go} />
    <div class="stack" data-part="briefing" data-current=${current === "briefing"} tabindex="-1">
      <${ErrorNote} error=${unlessOffline(error)} />
      <${Summary} projectId=${projectId} briefing=${briefing} entries=${entries} behind=${loaded.behind} go=${go} />
    </div>
    ${entries.map((entry) => html`<${TaskCard} key=${entry.id} projectId=${projectId} entry=${entry} loaded=${loaded}
      current=${entry.id === current} go=${go} next=${unreadAfter(entry.id) ?? "landing"} />`)}
    <${Landing} projectId=${projectId} loaded=${loaded} current=${current === "landing"} go=${go} />
  </div>`;
}
