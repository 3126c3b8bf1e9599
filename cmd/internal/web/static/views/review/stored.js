// What the browser remembers of reviews.
import { Signal, useSignal, useWindowEvent } from "../../lib/signal.js";
import { useState } from "../../lib/view.js";

/** @import { File } from "./types.js" */

const mostEntries = 10_000;

/** @type {(item: string) => Map<string, string>} */
const read = (item) => new Map(JSON.parse(localStorage.getItem(item) ?? "[]"));

/** Each is read once, however many reviews a page shows. @type {Map<string, Signal<Map<string, string>>>} */
const stores = new Map();
addEventListener("storage", ({ key }) => key && stores.get(key)?.set(read(key)));

/**
 * A map of strings that outlives the page and is shared by its tabs. It forgets the oldest entries when full.
 * @param {string} name
 * @returns {[Map<string, string>, (key: string, value?: string) => void]} setting no value removes the entry
 */
export function useStored(name) {
  const item = `agentdeck.review.${name}`;
  const store = stores.get(item) ?? new Signal(read(item));
  stores.set(item, store);

  return [
    useSignal(store),
    (key, value) => {
      const next = read(item);
      next.delete(key);
      if (value !== undefined) next.set(key, value);
      store.set(next);
      localStorage.setItem(item, JSON.stringify([...next].slice(-mostEntries)));
    },
  ];
}

/** Unified or split diffs. A window that has no room for two sides gets unified ones. */
export function useLayout() {
  const [settings, set] = useStored("settings");
  const isWide = () => matchMedia("(min-width: 761px)").matches;
  const [hasRoom, setRoom] = useState(isWide);
  useWindowEvent("resize", () => setRoom(isWide()));
  return { hasRoom, split: hasRoom && settings.get("layout") === "split", choose: (/** @type {string} */ layout) => set("layout", layout) };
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
