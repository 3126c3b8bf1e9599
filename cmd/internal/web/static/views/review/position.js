import { useLayoutEffect, useRef, useState } from "../../lib/view.js";

/**
 * Follows which file is being read, and goes to another on request. Diffs change height as they
 * load, so a file that was asked for is held in place until the reader moves.
 * @param {string} [start] the path to go to at first
 */
export function usePosition(start) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const held = useRef(start);
  const [current, setCurrent] = useState({ path: start });
  const cards = () => [...(list.current?.querySelectorAll("section") ?? [])];
  const hold = () => cards().find((card) => card.dataset.path === held.current)?.scrollIntoView();

  useLayoutEffect(() => void hold(), [current]);
  useLayoutEffect(() => {
    const resizes = new ResizeObserver(hold);
    if (list.current) resizes.observe(list.current);
    const listening = new AbortController();
    const options = { passive: true, capture: true, signal: listening.signal };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown", "focusin"]) addEventListener(type, () => (held.current = undefined), options);
    const follow = (/** @type {Event} */ event) => {
      if (held.current || event.target !== document) return;
      const path = cards().find((card) => card.getBoundingClientRect().bottom > 100)?.dataset.path;
      if (path) setCurrent((last) => (last.path === path ? last : { path }));
    };
    addEventListener("scroll", follow, options);
    return () => {
      resizes.disconnect();
      listening.abort();
    };
  }, []);

  return {
    list,
    current: current.path,
    /** @param {string} path */
    go(path) {
      held.current = path;
      setCurrent({ path });
    },
  };
}
