// The server's warnings, which stay on the page until they are dismissed.
import { sentence, visible } from "./format.js";
import { Hint } from "./hints.js";
import { Signal, useSignal } from "./signal.js";
import { html } from "./view.js";

/** @typedef {{key: string, text: string, projectId?: string}} Notice */

const shown = new Signal(/** @type {Notice[]} */ ([]));

/** The keys of the notices that are shown or dismissed, since a read may repeat one each time. */
let known = new Set();

/** @param {string} text @param {string} [projectId] */
const keyOf = (text, projectId) => `${projectId} ${text}`;

/** @param {string[] | undefined} texts @param {string} [projectId] */
export function addNotices(texts, projectId) {
  for (const text of texts ?? []) {
    const key = keyOf(text, projectId);
    if (!known.has(key)) shown.set([...shown.value, { key, text, projectId }]);
    known.add(key);
  }
}

/** Keeps warnings off the edge of the page, for a view that shows them itself. @param {string[] | undefined} texts @param {string} [projectId] */
export function hideNotices(texts, projectId) {
  const keys = (texts ?? []).map((text) => keyOf(text, projectId));
  for (const key of keys) known.add(key);
  shown.set(shown.value.filter(({ key }) => !keys.includes(key)));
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
      <p><small>${projects.find(({ id }) => id === projectId)?.name}</small><${Hint} text=${visible(sentence(text))} projectId=${projectId} /></p>
      <button class="button small" onClick=${() => dismiss(key)}>Dismiss</button>
    </div>`)}
  </div>`;
}
