// One task of the briefing, with what the reader can decide about it.
import { ApiError, useAction } from "../../lib/api.js";
import { visibleLine } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { useKeys } from "../../lib/keys.js";
import { DiffSize, ErrorNote } from "../../lib/parts.js";
import { atWork, toneOf } from "../../lib/standing.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/view.js";
import { Near } from "../review/near.js";
import { guessHeight, TaskBody } from "./task-body.js";

/** @import { Loaded } from "./load.js" */
/** @import { Entry } from "./types.js" */

/** @param {{entry: Entry}} props */
function Badges({ entry: { now, changed, unread, leftOut } }) {
  const reading = unread ? (now.partlyRead ? "Partly read" : "Unread") : now.review && !now.over && "Read";
  return html`
    ${changed && html`<span class="badge warn">Changed</span>`}
    ${!changed && !now.over && (leftOut || now.excepted) && html`<span class="badge warn">Left out</span>`}
    ${reading && html`<span class="badge ${unread ? "accent" : ""}" data-reading=${reading}>${reading}</span>`}
    <span class="badge ${toneOf(now.task)}" data-standing=${now.task.standing}>${now.task.standing}</span>`;
}

/** @param {{entry: Entry, onShow: () => void}} props */
function ChangedNote({ entry: { now, review }, onShow }) {
  let news = "This task has new work, which is not shown yet.";
  if (review) news = `This task ${atWork(now.task) ? "is at work again" : "has changed"}. You see it as it was, and it will not land like that.`;
  return html`<div class="note warn br-changed" role="status"><div class="row">
    <span class="grow">${news}</span><button class="button small" onClick=${onShow}>Show it as it is now</button>
  </div></div>`;
}

/** Whether some of what is in sight of a card has yet to be drawn. @param {HTMLElement | null} card */
function isLoading(card) {
  const inSight = (/** @type {Element} */ part) => part.getBoundingClientRect().top < innerHeight && part.getBoundingClientRect().bottom > 0;
  return !card?.querySelector(".br-body") || [...card.querySelectorAll("[aria-busy=true]")].some(inSight);
}

/** @param {{projectId: string, entry: Entry, loaded: Loaded, current: boolean, next: string, go: (part: string) => void}} props */
export function TaskCard({ projectId, entry, loaded, current, next, go }) {
  const { id, now, review, changed, unread, leftOut } = entry;
  // What was read before the page opened, and what is over, starts folded.
  const [open, setOpen] = useState(unread || (!now.over && now.task.standing !== "passed"));
  useLayoutEffect(() => {
    if (unread) setOpen(true);
  }, [unread]);
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  const { busy, error, run, clear } = useAction();

  const canMark = unread && open && !changed;
  const markRead = () => run(async () => {
    if (!review || !canMark || isLoading(card.current)) return;
    if (card.current?.querySelector("[data-held=true]")) {
      throw new ApiError("a diff stays as it was for your comment, so the new work is not all shown", "refused", "add or cancel the comment first");
    }
    await loaded.markRead(id, review);
    if (card.current?.dataset.current === "true") go(next);
  });
  const isChoice = !now.over && (leftOut || (now.task.standing === "passed" && (changed || !now.excepted)));
  const toggleLeftOut = () => isChoice && loaded.setLeftOut([id], !leftOut);
  const fold = () => {
    setOpen(!open);
    if (current) go(id); // or folding it from its middle would leave the reader further down
  };
  const showNew = () => {
    loaded.showNew(entry);
    clear();
    setOpen(true);
    go(id);
  };
  const readOn = () => (unread || changed ? markRead() : go(next));
  useKeys(current ? { r: readOn, x: toggleLeftOut, o: fold } : {});

  const markButton = canMark && html`<button class="button small primary" aria-disabled=${busy} onClick=${markRead}><${Icon} name="check" />Mark read</button>`;
  const draw = () => html`<${TaskBody} projectId=${projectId} entry=${entry} current=${current} />`;
  return html`<article class="card flush br-task" ref=${card} tabindex="-1" aria-label="Task ${id}" data-part=${id} data-current=${current}>
    <header>
      <div class="br-heading">
        <button class="br-title" data-harmless aria-expanded=${open} onClick=${fold}>
          <span class="rv-chevron" /><code>${id}</code><h2 title=${visibleLine(now.task.title)}>${visibleLine(now.task.title)}</h2>
        </button>
        <${DiffSize} size=${(review ?? now).task.size} /><${Badges} entry=${entry} />
        ${isChoice && html`<button class="button small" onClick=${toggleLeftOut}>${leftOut ? "Put back" : "Leave out"}</button>`}
        ${markButton}
      </div>
      ${changed && html`<${ChangedNote} entry=${entry} onShow=${showNew} />`}
      ${!changed && html`<${ErrorNote} error=${error} />`}
    </header>
    ${open && html`<${Near} name=${`${id} ${review?.tree}`} guess=${guessHeight(review)} keep=${current} draw=${draw} />`}
    ${markButton && html`<footer>${markButton}</footer>`}
  </article>`;
}
