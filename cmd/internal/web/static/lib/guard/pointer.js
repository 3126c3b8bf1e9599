// Tells whether a click fell on the control that the user was aiming at.
import { catchUp, controlOf, hasJustArrived, isRecent, isSame, redrawn, tookThePlaceOfAnother } from "./places.js";

/** @import { Control } from "./places.js" */

/**
 * @typedef {object} Pointer
 * @property {number} x
 * @property {number} y
 * @property {Control} [over] the control that is under it
 * @property {number} [cameAt] when the page put that control there, unless the user moved to it
 * @property {boolean} [expectsChange] the user has clicked that control, or has gone to another view
 * @property {boolean} [isMisled] the control that it rested on has gone, however long ago
 */

/** It is unknown on a touch screen, and after the user has scrolled. @type {Pointer | undefined} */
let pointer;

/** @type {Control | undefined} */
let lastClicked;

/** @param {PointerEvent} event */
function noteMove({ clientX: x, clientY: y, target }) {
  catchUp();
  const over = controlOf(target);
  // A hand trembles, so a move within one control is no new aim.
  pointer = over && isSame(over, pointer?.over) ? { ...pointer, x, y } : { x, y, over };
}

function noteRedraw() {
  if (!pointer) return;
  const { x, y } = pointer;
  const over = controlOf(document.elementFromPoint(x, y));
  if (isSame(over, pointer.over)) return;
  const isMisled = pointer.isMisled || (pointer.over !== undefined && !pointer.expectsChange && pointer.over.element.ariaDisabled !== "true");
  pointer = { x, y, over, cameAt: performance.now(), isMisled };
}

/** Judges each click of a pointer once, and takes note of it. @param {MouseEvent} click */
export function isMisaimed({ clientX: x, clientY: y, target, detail: clickCount }) {
  catchUp();
  const control = controlOf(target);
  const beganElsewhere = clickCount > 1 && !isSame(control, lastClicked);
  if (clickCount === 1) lastClicked = control;
  // A finger may have been on its way to anything, so any button that is new in its place counts.
  const hasJustCome = pointer ? isRecent(pointer.cameAt ?? -Infinity) : control !== undefined && hasJustArrived(control);
  const isAstray = beganElsewhere || hasJustCome || Boolean(pointer?.isMisled) || (control !== undefined && tookThePlaceOfAnother(control, x, y));
  // The user is told of an ignored click, so their next one is meant.
  if (pointer) pointer = { ...pointer, isMisled: false, expectsChange: !isAstray };
  return isAstray;
}

export function watchPointer() {
  addEventListener("pointermove", noteMove, true);
  redrawn.subscribe(noteRedraw);
  addEventListener("hashchange", () => {
    if (pointer) pointer = { ...pointer, isMisled: false, expectsChange: true };
  });
  const forget = () => {
    pointer = undefined;
  };
  addEventListener("wheel", forget, { capture: true, passive: true });
  addEventListener("touchend", forget, { capture: true, passive: true });
  document.documentElement.addEventListener("pointerleave", forget);
}
