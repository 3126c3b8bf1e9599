// The page changes by itself, so a click or a key can fall on a button that the user never meant.
// This stops those before any view hears of them. A button with data-harmless is left alone.
import { Signal } from "../signal.js";
import { catchUp, controlOf, isRecent, isSame, wasJustRelabelled, watchPlaces } from "./places.js";
import { isMisaimed, watchPointer } from "./pointer.js";
import { isForVanishedField, watchTyping } from "./typing.js";

/** @import { Control } from "./places.js" */

/** Whether the user's last click or key was ignored, which the frame then says. */
export const ignored = new Signal(false);

/** The last key, if it was one that presses a button. @type {{control?: Control, at: number} | undefined} */
let lastPress;

/** @param {Control} [control] */
const isGuarded = (control) => Boolean(control?.element.matches("button:not([data-harmless], [aria-disabled=true])"));

/** @param {Event} event */
function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function checkClick(event) {
  // A key, or a form that submits itself, makes a click with no count.
  if (event.detail === 0) return;
  const isIgnored = isMisaimed(event) && isGuarded(controlOf(event.target));
  if (isIgnored) stop(event);
  ignored.set(isIgnored);
}

/** Whether a key presses a button or sends a form. @param {KeyboardEvent} event */
function isPress({ key, target, ctrlKey, metaKey }) {
  if (key === " ") return target instanceof HTMLButtonElement;
  return key === "Enter" && (ctrlKey || metaKey || !(target instanceof HTMLTextAreaElement));
}

/** @param {KeyboardEvent} event */
function checkKey(event) {
  if (isForVanishedField(event)) return stop(event);
  if (!isPress(event)) {
    lastPress = undefined;
    return;
  }
  if (event.repeat) return stop(event);
  catchUp();
  const control = controlOf(event.target);
  // With no other key in between, it was the page that moved the focus.
  const beganElsewhere = lastPress !== undefined && isRecent(lastPress.at) && !isSame(control, lastPress.control);
  const isIgnored = control !== undefined && isGuarded(control) && (beganElsewhere || wasJustRelabelled(control));
  lastPress = { control, at: performance.now() };
  if (isIgnored) stop(event);
  ignored.set(isIgnored);
}

export function guardButtons() {
  watchPlaces();
  watchPointer();
  watchTyping();
  addEventListener("click", checkClick, true);
  addEventListener("keydown", checkKey, true);
  addEventListener("hashchange", () => ignored.set(false));
}
