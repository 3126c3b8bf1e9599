import { useState } from "./view.js";

/**
 * Text that the user has begun to write. It outlasts a look at another view and a reload, for as long as the tab is open.
 * @param {string} key tells it from every other draft, such as `${projectId} ${taskId} reply`
 * @returns {[text: string, write: (text: string) => void]} writing "" forgets the draft
 */
export function useDraft(key) {
  const item = `agentdeck.draft.${key}`;
  const [, redraw] = useState({});
  /** @param {string} text */
  const write = (text) => {
    if (text) sessionStorage.setItem(item, text);
    else sessionStorage.removeItem(item);
    redraw({});
  };
  return [sessionStorage.getItem(item) ?? "", write];
}
