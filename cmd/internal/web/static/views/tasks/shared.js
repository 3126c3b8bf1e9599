// What the views of tasks have in common.
import { useResource } from "../../lib/api.js";
import { useKeys } from "../../lib/keys.js";
import { html, useEffect, useRef } from "../../lib/view.js";

/** @import { ProjectOverview, Task } from "../../lib/types.js" */

/** @param {ProjectOverview[]} projects @param {string} id one that the frame has found among them */
export const projectOf = (projects, id) => /** @type {ProjectOverview} */ (projects.find((project) => project.id === id));

/**
 * Fetches a route that asks git, and so may be slow. It asks again only when one
 * of the records has changed, or the user comes back from editing elsewhere.
 * @template T
 * @param {string} path @param {string} projectId @param {Task[]} records
 * @returns {import("../../lib/api.js").Resource<T>}
 */
export function useLook(path, projectId, records) {
  const resource = useResource(path, projectId, { live: false });
  const version = records.map((task) => `${task.id} ${task.updatedAt}`).join();
  const asked = useRef(version);
  useEffect(() => {
    if (asked.current !== version) resource.reload();
    asked.current = version;
    addEventListener("focus", resource.reload);
    return () => removeEventListener("focus", resource.reload);
  }, [version]);
  return resource;
}

/** Adds what git said to a record, unless the task has moved on since. @param {Task} record @param {Task} [look] @returns {Task} */
export function withLook(record, look) {
  if (!look || look.evidence?.judgedAt !== record.evidence?.judgedAt || look.state === "CLEANED") return record;
  const { stale, dirty, landed, size, broken } = look;
  return { ...record, stale, dirty, landed, size, broken };
}

/** Lets j and k walk the page's links of class "item". */
export function useItemKeys() {
  /** @param {number} step */
  const move = (step) => () => {
    const items = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("a.item")]);
    const at = items.findIndex((item) => item.closest("li")?.contains(document.activeElement));
    items[Math.max(0, Math.min(items.length - 1, at + step))]?.focus();
  };
  useKeys({ j: move(1), k: move(-1) });
}

/**
 * A form's submit handler, which is given the form's fields and the form.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => void} handle
 */
export const submit = (handle) => (/** @type {SubmitEvent & {submitter: HTMLButtonElement | null}} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.currentTarget);
  handle(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, event.submitter))), form);
};

/** A card with a heading. @param {{title: string, count?: number, tools?: import("../../lib/view.js").Children, children: import("../../lib/view.js").Children}} props */
export function Panel({ title, count, tools, children }) {
  return html`<section class="card flush" aria-label=${title}>
    <header class="card-header"><h2>${title}</h2>${count && html`<span class="badge">${count}</span>`}<span class="grow" />${tools}</header>
    ${children}
  </section>`;
}
