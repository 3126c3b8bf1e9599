import { html, useId, useLayoutEffect, useRef } from "./view.js";

/**
 * A modal dialog, open for as long as it is rendered. Escape closes it.
 * @param {{title: string, onClose: () => void, children: import("./view.js").Children}} props
 */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return html`<dialog class="card" ref=${dialog} aria-labelledby=${id} onClose=${onClose}>
    <div class="stack"><h2 id=${id}>${title}</h2>${children}</div>
  </dialog>`;
}
