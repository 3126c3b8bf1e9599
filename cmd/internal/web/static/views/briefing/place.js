import { useWindowEvent } from "../../lib/signal.js";
import { useLayoutEffect, useRef, useState } from "../../lib/view.js";

/** A part with less than this left in sight has been read past. A folded task is taller. */
const leastInSight = 36; // pixels

/** The parts between which the keys move: the briefing, each task, and the landing. */
const parts = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-part]")]);

/** @param {string} name */
const partNamed = (name) => parts().find((part) => part.dataset.part === name);

/** The part at the top of the window, below the toolbar. */
function partInSight() {
  const top = document.querySelector(".br-toolbar")?.getBoundingClientRect().bottom ?? 0;
  return parts().find((part) => part.getBoundingClientRect().bottom > Math.max(top, 0) + leastInSight)?.dataset.part ?? "";
}

/**
 * Follows which part is being read, and goes to another on request. Tasks change height as
 * they are drawn, so a part that was asked for is held at the top until the reader moves.
 */
export function usePlace() {
  const [current, setCurrent] = useState("briefing");
  const held = useRef("");
  const knownHeight = useRef(0);
  const follow = () => setCurrent(held.current || partInSight());
  const release = () => {
    held.current = "";
  };
  useWindowEvent("scroll", () => {
    // Dragging the scroll bar sends no other event. If the page's height has changed, it was not the reader who scrolled.
    if (document.body.offsetHeight === knownHeight.current && held.current !== partInSight()) release();
    follow();
  });
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { passive: true, capture: true, signal: listening.signal };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) addEventListener(type, release, options);
    const resizes = new ResizeObserver(() => {
      knownHeight.current = document.body.offsetHeight;
      partNamed(held.current)?.scrollIntoView();
      follow();
    });
    resizes.observe(document.body);
    return () => {
      listening.abort();
      resizes.disconnect();
    };
  }, []);

  /** Tab goes on from there. @param {string} [name] */
  const go = (name) => {
    const part = name && partNamed(name);
    if (!part) return;
    held.current = name;
    part.focus({ preventScroll: true });
    part.scrollIntoView();
    setCurrent(name);
  };
  /** @param {number} by */
  const step = (by) => {
    const names = parts().map((part) => part.dataset.part);
    go(names[names.indexOf(current) + by]);
  };
  return { current, go, step };
}
