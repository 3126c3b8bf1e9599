import { Signal } from "../../lib/signal.js";
import { useLayoutEffect, useRef, useState } from "../../lib/view.js";

/** The path that a link has just asked for. A list of files that is already open does not read the address again. */
export const fileAskedFor = new Signal("");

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
    const release = () => {
      held.current = undefined;
    };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown", "focusin"]) addEventListener(type, release, options);
    // After a long jump the cards in sight have yet to be drawn, so it looks again when they are.
    const drawing = new MutationObserver(() => follow());
    const follow = () => {
      drawing.disconnect();
      if (held.current || !list.current) return;
      const card = cards().find((card) => card.getBoundingClientRect().bottom > 100);
      if (!card || card.getBoundingClientRect().top > innerHeight) return drawing.observe(list.current, { childList: true, subtree: true });
      const { path } = card.dataset;
      setCurrent((last) => (last.path === path ? last : { path }));
    };
    addEventListener("scroll", (event) => event.target === document && follow(), options);
    return () => {
      drawing.disconnect();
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
