import { html, useLayoutEffect, useRef, useState } from "../../lib/view.js";

/** The height that each box last had, so that scrolling back finds things where they were. @type {Map<string, number>} */
const heights = new Map();

const margin = { rootMargin: "600px 0px" };

/** Tells whether an element is near the viewport. @param {{current: Element | null}} box */
export function useNear(box) {
  const [near, setNear] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setNear(entries[entries.length - 1].isIntersecting), margin);
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return near;
}

/**
 * Draws its content only while that is near the viewport, and is otherwise an empty box of the same
 * height: the one it last had, or a guess. `keep` draws it wherever it is.
 * @param {{name: string, guess: number, keep?: boolean, draw: () => unknown}} props
 */
export function Near({ name, guess, keep, draw }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const [near, setNear] = useState(false);
  const key = `${guess} ${name}`;

  useLayoutEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect, target } = entries[entries.length - 1];
        if (!isIntersecting && target.firstChild) heights.set(key, boundingClientRect.height);
        setNear(isIntersecting);
      },
      margin,
    );
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [key]);

  const drawn = near || keep;
  return html`<div ref=${box} style=${{ height: drawn ? "" : `${heights.get(key) ?? guess}px` }}>${drawn && draw()}</div>`;
}

/**
 * Cuts a list into runs of at most `size`.
 * @template T
 * @param {T[]} list
 * @param {number} size
 */
export function runs(list, size) {
  return Array.from({ length: Math.ceil(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size));
}
