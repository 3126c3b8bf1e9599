// The server's warnings, which stay on the page until they are dismissed.
import { sentence, visible } from "./format.js";
import { Signal, useSignal } from "./signal.js";
import { html } from "./view.js";

/** @typedef {{key: string, text: string, projectId?: string}} Notice */

const shown = new Signal(/** @type {Notice[]} */ ([]));

/** The keys of the notices that are shown or dismissed, since a read may repeat one each time. */
let known = new Set();

/** @param {string[] | undefined} texts @param {string} [projectId] */
export function addNotices(texts, projectId) {
  for (const text of texts ?? []) {
    const key = `${projectId} ${text}`;
    if (!known.has(key)) shown.set([...shown.value, { key, text, projectId }]);
    known.add(key);
  }
}

/** Lets a dismissed warning come back, for when the user has done something anew. */
export function forgetDismissed() {
  known = new Set(shown.value.map(({ key }) => key));
}

/** @param {{projects: import("./project-types.js").Project[], onDismiss: () => void}} props */
export function Notices({ projects, onDismiss }) {
  const notices = useSignal(shown);
  /** @param {string} key */
  const dismiss = (key) => {
    shown.set(shown.value.filter((notice) => notice.key !== key));
    onDismiss();
  };
  return html`<div class="notices" role="log" aria-label="Warnings">
    ${notices.map(({ key, text, projectId }) => html`<div key=${key} class="note warn">
      <p><small>${projects.find(({ id }) => id === projectId)?.name}</small>${visible(sentence(text))}</p>
      <button class="button small" onClick=${() => dismiss(key)}>Dismiss</button>
    </div>`)}
  </div>`;
}
