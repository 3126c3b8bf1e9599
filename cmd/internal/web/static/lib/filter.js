import { useKeys } from "./keys.js";
import { html, useRef, useState } from "./view.js";

/** A search field that "/" reaches, and the test of whether a text has all of its words. @param {string} label */
export function useFilter(label) {
  const [filter, setFilter] = useState("");
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useKeys({ "/": () => input.current?.focus() });
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return {
    filtering: words.length > 0,
    matches: (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word)),
    field: html`<input class="input filter" type="search" ref=${input} aria-label=${label} placeholder="Filter" value=${filter}
      onInput=${(/** @type {{target: HTMLInputElement}} */ { target }) => setFilter(target.value)} />`,
  };
}
