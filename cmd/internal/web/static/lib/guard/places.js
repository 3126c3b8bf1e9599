// Where the page's controls are, and where they were a moment ago.
import { Signal } from "../signal.js";

/** How long a person needs to notice a change and hold back a click, in milliseconds. */
const reactionTime = 600;

/** What a user may aim at. The numbers of a diff's lines are left out, since there are thousands. */
const controls = ".button, .input, a.item";

/** A control as the user saw it. With other words on it, it is another control. @typedef {{element: Element, label: string}} Control */
/** @typedef {Control & {box: DOMRect}} Place */

/** @type {Place[]} */
let places = [];

/** The places that controls have left lately. @type {(Place & {leftAt: number})[]} */
let vacated = [];

/** When each control appeared, moved or got other words. @type {WeakMap<Element, number>} */
const arrivals = new WeakMap();

let isOutdated = false;

/** Is set each time that the page has changed by itself, and not by scrolling. */
export const redrawn = new Signal(0);

/** @param {number} time */
export const isRecent = (time) => performance.now() - time < reactionTime;

/** @param {Element} element @returns {Control} */
const describe = (element) => ({ element, label: element.textContent ?? "" });

/** The control that holds an element, if any. @param {EventTarget | null} target */
export function controlOf(target) {
  const element = target instanceof Element ? target.closest(controls) : null;
  return element ? describe(element) : undefined;
}

/** @param {Control} [one] @param {Control} [other] */
export const isSame = (one, other) => one?.element === other?.element && one?.label === other?.label;

/** @returns {Place[]} */
const measure = () => [...document.querySelectorAll(controls)].map((element) => ({ ...describe(element), box: element.getBoundingClientRect() }));

/** Takes note of what has changed. An event can come before the next frame does, so its handler calls this first. */
export function catchUp() {
  if (!isOutdated) return;
  isOutdated = false;
  const before = places;
  places = measure();
  const byElement = new Map(places.map((place) => [place.element, place]));
  vacated = vacated.filter(({ leftAt }) => isRecent(leftAt));
  const stayed = new Set();
  for (const place of before) {
    const now = byElement.get(place.element);
    const hasStayed = now && isSame(now, place) && now.box.x === place.box.x && now.box.y === place.box.y;
    if (hasStayed) stayed.add(place.element);
    else vacated.push({ ...place, leftAt: performance.now() });
  }
  for (const { element } of places) {
    if (!stayed.has(element)) arrivals.set(element, performance.now());
  }
  redrawn.set(performance.now());
}

/** Whether a control was not in its place a moment ago. @param {Control} control */
export const hasJustArrived = ({ element }) => isRecent(arrivals.get(element) ?? -Infinity);

/** Whether a different control was at this point a moment ago. @param {Control} control @param {number} x @param {number} y */
export function tookThePlaceOfAnother(control, x, y) {
  return vacated.some((place) => {
    const { left, right, top, bottom } = place.box;
    return isRecent(place.leftAt) && !isSame(place, control) && x >= left && x < right && y >= top && y < bottom;
  });
}

/** Whether a control had other words on it a moment ago. @param {Control} control */
export const wasJustRelabelled = ({ element, label }) => vacated.some((place) => isRecent(place.leftAt) && place.element === element && place.label !== label);

export function watchPlaces() {
  new MutationObserver(() => {
    if (!isOutdated) requestAnimationFrame(catchUp);
    isOutdated = true;
  }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });

  // The user expects what they scroll or resize to move.
  const follow = () => {
    if (isOutdated) catchUp();
    else places = measure();
  };
  addEventListener("scroll", follow, true);
  addEventListener("resize", follow);
}
