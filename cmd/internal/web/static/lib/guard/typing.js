// A field can vanish under the user's hands, as when its request is decided elsewhere.
// The rest of their sentence must not be taken for shortcuts.

/** After a pause of this many milliseconds, the user has stopped typing. */
const longestPause = 2000;

/** The last key, if it was text for a field. @type {{field: Element, at: number} | undefined} */
let lastTyped;

/** Judges each key once, and takes note of it. @param {KeyboardEvent} event */
export function isForVanishedField({ key, target, ctrlKey, metaKey }) {
  if (key === "Shift") return false;
  const isText = (key.length === 1 || key === "Backspace") && !ctrlKey && !metaKey;
  const isStillTyping = lastTyped !== undefined && performance.now() - lastTyped.at < longestPause;
  const vanished = isStillTyping && target === document.body && !lastTyped?.field.isConnected ? lastTyped?.field : undefined;
  const field = target instanceof Element && target.matches(".input") ? target : vanished;
  lastTyped = isText && field ? { field, at: performance.now() } : undefined;
  return isText && vanished !== undefined;
}

export function watchTyping() {
  const forget = () => {
    lastTyped = undefined;
  };
  addEventListener("click", forget, true);
  addEventListener("hashchange", forget);
}
