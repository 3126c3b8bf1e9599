import { useWindowEvent } from "./signal.js";

// The key that is down, after "g " if that came just before it.
let chord = "";
addEventListener("keydown", (event) => {
  const prefix = chord === "g" ? "g " : "";
  chord = typing(event) ? "" : prefix + event.key;
}, true);

/** @param {KeyboardEvent} event */
function typing({ target, ctrlKey, metaKey, altKey }) {
  const field = "dialog, textarea, select, input:not([type=checkbox], [type=radio])";
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(field) !== null);
}

/**
 * Binds shortcuts, such as "j" or "g b", which rest while the user types.
 * @param {Record<string, (event: KeyboardEvent) => void>} shortcuts
 */
export function useKeys(shortcuts) {
  useWindowEvent("keydown", (event) => {
    if (!shortcuts[chord]) return;
    event.preventDefault();
    // A key that is held down may keep moving, but must not mark one thing after another.
    if (!event.repeat || /^[jk]$/i.test(chord)) shortcuts[chord](event);
  });
}

/** Makes Ctrl-Enter or Cmd-Enter in a form submit it. @param {KeyboardEvent & {target: Element}} event */
export function submitOnEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.closest("form")?.requestSubmit();
}
