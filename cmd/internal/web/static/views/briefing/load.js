// The briefing follows the project's changes, but each task's work stays as it was first shown, until the reader asks for the new.
import { useResource } from "../../lib/api.js";
import { useDraft } from "../../lib/drafts.js";
import { useLayoutEffect, useState } from "../../lib/view.js";
import { markSeen } from "../review/look.js";
import { useFollowing } from "./follow.js";

/** @import { Review } from "../review/types.js" */
/** @import { BriefedTask, Briefing, Entry } from "./types.js" */

/** @typedef {{now: BriefedTask, review?: Review}} Held */

/** Changes with anything that a reader judges a task by. @param {Review} [review] */
export const versionOf = (review) => (review ? `${review.base} ${review.tree} ${review.account}` : "");

/** Nothing can be done to a task that is over, so it does not matter what its landing did to it. @param {Held} held */
const hasChanged = ({ now, review }) => !now.over && versionOf(now.review) !== versionOf(review);

/** A review of the open tasks no longer lists one that is cleaned. @param {BriefedTask} last @returns {BriefedTask} */
function asCleaned(last) {
  const standing = ["landed", "published"].includes(last.task.standing) ? last.task.standing : "closed";
  return { id: last.id, task: { ...last.task, standing, why: "cleaned", actions: [] }, over: true, unread: false, partlyRead: false };
}

/**
 * Takes in a newer briefing. The tasks keep their places. A new one goes to the end, and its work waits to be asked for.
 * @param {Map<string, Held> | undefined} before
 * @param {Briefing} briefing
 */
function takeIn(before, briefing) {
  /** @type {Map<string, Held>} */
  const after = new Map();
  for (const [id, { now, review }] of before ?? []) after.set(id, { now: asCleaned(now), review });
  for (const now of briefing.tasks) {
    const shown = before ? before.get(now.id)?.review : now.review;
    // The same work may have a newer verdict.
    after.set(now.id, { now, review: versionOf(shown) === versionOf(now.review) ? now.review : shown });
  }
  return after;
}

/** The tasks that the user has left out. The choice outlasts a look at another page. @param {string} projectId */
function useLeftOut(projectId) {
  const [text, write] = useDraft(`${projectId} left out`);
  const leftOut = text.split(" ").filter(Boolean);
  /** @param {string[]} ids @param {boolean} out */
  const setLeftOut = (ids, out) => write([...leftOut.filter((id) => !ids.includes(id)), ...(out ? ids : [])].join(" "));
  return { leftOut, setLeftOut };
}

/** @param {string} projectId @param {string} [sprintId] without one, all open tasks */
export function useBriefing(projectId, sprintId) {
  const [kept, setKept] = useState(/** @type {{briefing?: Briefing, held?: Map<string, Held>}} */ ({}));
  // A task shows as read at once, since the next briefing may take a while.
  const [justRead, setJustRead] = useState(/** @type {Map<string, string>} */ (new Map()));
  const { leftOut, setLeftOut } = useLeftOut(projectId);

  /** @type {Entry[]} */
  const entries = [...(kept.held ?? [])].map(([id, held]) => ({
    id,
    ...held,
    changed: hasChanged(held),
    unread: held.now.unread && justRead.get(id) !== versionOf(held.now.review),
    leftOut: leftOut.includes(id),
  }));

  // Work that has not been shown must not land, and neither must what is built on it.
  const except = [...new Set([...leftOut, ...entries.filter(({ changed }) => changed).map(({ id }) => id)])].sort();
  const query = new URLSearchParams({ sprint: sprintId ?? "", except: except.join(",") });
  /** @type {import("../../lib/api.js").Resource<Briefing>} */
  const { data, error, reload } = useResource(`/api/briefing?${query}`, projectId, { live: false });
  const { catchUp, quietly } = useFollowing(projectId, reload);
  useLayoutEffect(() => {
    if (data) setKept(({ held }) => ({ briefing: data, held: takeIn(held, data) }));
  }, [data]);

  return {
    briefing: kept.briefing,
    entries,
    error,
    /** True until the briefing has caught up with the tasks that are left out. */
    behind: !data,
    setLeftOut,
    catchUp,
    /** @param {string} id @param {Review} review as the page shows it */
    async markRead(id, review) {
      await quietly(() => markSeen(projectId, id, { tree: review.tree, account: review.account }));
      setJustRead((last) => new Map(last).set(id, versionOf(review)));
    },
    /** Shows a task's work as it is now. @param {Entry} entry */
    showNew: ({ id, now }) => setKept((last) => ({ ...last, held: new Map(last.held).set(id, { now, review: now.review }) })),
  };
}

/** @typedef {ReturnType<typeof useBriefing>} Loaded */
