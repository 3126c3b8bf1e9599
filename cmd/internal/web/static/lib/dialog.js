import { submit } from "./api.js";
import { html, useId, useLayoutEffect, useRef } from "./view.js";

/**
 * A modal form, open for as long as it is rendered. Escape closes it. The button that submits it goes beside the one that closes it.
 * @param {{title: string, onClose: () => void, closeLabel?: string, onSubmit?: Parameters<typeof submit>[0], button?: unknown, children: unknown}} props
 */
export function Dialog({ title, onClose, closeLabel = "Close", onSubmit = onClose, button, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return html`<dialog class="card" ref=${dialog} aria-labelledby=${id} onClose=${onClose}>
    <form class="stack" onSubmit=${submit(onSubmit)}>
      <h2 id=${id}>${title}</h2>${children}
      <div class="row end"><button type="button" class="button" onClick=${onClose}>${closeLabel}</button>${button}</div>
    </form>
  </dialog>`;
}
