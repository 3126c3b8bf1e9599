import { useState } from "./view.js";

/** @param {string} key */
const itemOf = (key) => `agentdeck.draft.${key}`;

/** Writes a draft for a view that is not shown yet. @param {string} key @param {string} text "" forgets the draft */
export function writeDraft(key, text) {
  if (text) sessionStorage.setItem(itemOf(key), text);
  else sessionStorage.removeItem(itemOf(key));
}

/**
 * Text that the user has begun to write. It outlasts a look at another view and a reload, for as long as the tab is open.
 * @param {string} key tells it from every other draft, such as `${projectId} ${taskId} reply`
 * @returns {[text: string, write: (text: string) => void]} writing "" forgets the draft
 */
export function useDraft(key) {
  const [, redraw] = useState({});
  /** @param {string} text */
  const write = (text) => {
    writeDraft(key, text);
    redraw({});
  };
  return [sessionStorage.getItem(itemOf(key)) ?? "", write];
}
