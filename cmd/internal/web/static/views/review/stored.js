// What the browser remembers of reviews.
import { useWindowEvent } from "../../lib/signal.js";
import { useState } from "../../lib/view.js";

/** @import { File } from "./types.js" */

const mostEntries = 10_000;

/**
 * A map of strings that outlives the page and is shared by its tabs. It forgets the oldest entries when full.
 * @param {string} name
 * @returns {[Map<string, string>, (key: string, value?: string) => void]} setting no value removes the entry
 */
export function useStored(name) {
  const item = `agentdeck.review.${name}`;
  /** @type {() => Map<string, string>} */
  const read = () => new Map(JSON.parse(localStorage.getItem(item) ?? "[]"));
  const [entries, setEntries] = useState(read);
  useWindowEvent("storage", (event) => event.key === item && setEntries(read()));

  return [
    entries,
    (key, value) => {
      const next = read();
      next.delete(key);
      if (value !== undefined) next.set(key, value);
      setEntries(next);
      localStorage.setItem(item, JSON.stringify([...next].slice(-mostEntries)));
    },
  ];
}

/**
 * Viewed marks. Each names the diff that was read, so it lapses when that changes.
 * @param {string} scope tells one review from another
 */
export function useMarks(scope) {
  const [marks, set] = useStored("viewed");
  const key = (/** @type {File} */ file) => `${scope} ${file.path}`;
  return {
    /** @param {File} file */
    viewed: (file) => marks.get(key(file)) === file.id,
    /** @param {File} file */
    lapsed: (file) => (marks.get(key(file)) ?? file.id) !== file.id,
    /** @param {File} file @param {boolean} viewed */
    set: (file, viewed) => set(key(file), viewed ? file.id : undefined),
  };
}
