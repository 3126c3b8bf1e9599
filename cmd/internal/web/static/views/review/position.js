import { Signal } from "../../lib/signal.js";
import { useLayoutEffect, useRef, useState } from "../../lib/view.js";

/** The file that has just been asked for, which a list of files that is already open goes to. */
export const fileAskedFor = new Signal({ taskId: "", path: "" });

const sliver = 24; // pixels of a card, which are too few to tell which file it is

/** Whether enough of an element shows below whatever sticks to the top. @param {Element} element */
function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const covered = parseFloat(getComputedStyle(element.closest(".rv-file") ?? element).scrollMarginTop);
  return bottom > covered + sliver && top < innerHeight - sliver;
}

/** The first of the elements that is in sight. @param {Iterable<HTMLElement>} elements */
export const firstInSight = (elements) => [...elements].find(isInSight);

/**
 * Follows which file is being read, and goes to another on request. Diffs change height as they
 * load, so a file that was asked for is held in place until the reader moves.
 * @param {string} [start] the path to go to at first
 */
export function usePosition(start) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const place = useRef({ path: start, held: Boolean(start) }).current;
  const [current, setCurrent] = useState({ path: start });
  const cards = () => [...(list.current?.querySelectorAll("section") ?? [])];
  const currentCard = () => cards().find((card) => card.dataset.path === place.path);

  /** The card being read: the one that has the focus, or else the current one, or else the top one. All must be in sight. */
  const cardInSight = (scrolled = false) => {
    const inSight = cards().filter(isInSight);
    const focused = document.activeElement && isInSight(document.activeElement) && inSight.find((card) => card.matches(":focus-within"));
    return focused || inSight.find((card) => !scrolled && card.dataset.path === place.path) || inSight.at(0);
  };
  const follow = (scrolled = false) => {
    const path = cardInSight(scrolled)?.dataset.path;
    if (!path || path === place.path) return;
    place.path = path;
    place.held = false;
    setCurrent({ path });
  };
  const heldCard = () => (place.held ? currentCard() : undefined);
  const keepPlace = () => {
    const card = heldCard();
    if (card) card.scrollIntoView();
    else if (!place.held) follow();
  };

  useLayoutEffect(() => void heldCard()?.scrollIntoView(), [current]);
  useLayoutEffect(() => {
    // Cards come, go and grow with no scrolling: when they are filtered, and as they are drawn.
    const resizes = new ResizeObserver(keepPlace);
    const drawing = new MutationObserver(keepPlace);
    if (list.current) {
      resizes.observe(list.current);
      drawing.observe(list.current, { childList: true, subtree: true });
    }
    const listening = new AbortController();
    const options = { passive: true, capture: true, signal: listening.signal };
    const release = () => {
      place.held = false;
    };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown", "focusin"]) addEventListener(type, release, options);
    const onScroll = () => {
      const card = heldCard();
      if (card && !isInSight(card)) release(); // dragging the scroll bar sends no other event
      if (!place.held) follow(true);
    };
    addEventListener("scroll", (event) => event.target === document && onScroll(), options);
    return () => {
      drawing.disconnect();
      resizes.disconnect();
      listening.abort();
    };
  }, []);

  return {
    list,
    current: current.path,
    cardInSight,
    /** @param {string} path */
    go(path) {
      // Enter would otherwise press a button of the file that was left.
      if (document.activeElement instanceof HTMLElement && list.current?.contains(document.activeElement)) document.activeElement.blur();
      place.path = path;
      place.held = true;
      setCurrent({ path });
    },
  };
}
