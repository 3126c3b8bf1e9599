// The choice of where workers and checks run.
import { useResource } from "./api.js";
import { html } from "./view.js";

/** The name that stands for this machine. */
export const local = "local";

/** The project's executors, and the one that a task gets unless it names another. @param {string} projectId */
export function useExecutors(projectId) {
  /** @type {import("./api.js").Resource<{key: string, value: unknown}[]>} */
  const { data: settings = [] } = useResource("/api/settings", projectId, { live: false });
  return {
    names: settings.flatMap(({ key }) => /^executors\.(.+)\.kind$/.exec(key)?.[1] ?? []),
    byDefault: String(settings.find(({ key }) => key === "executor")?.value || local),
  };
}

/**
 * Is left out of a project that has no executor. A draft may hold one that has been removed since.
 * @param {{names: string[], unchosen: string, value?: string, onInput?: (event: {target: HTMLInputElement}) => void}} props
 */
export function ExecutorField({ names, unchosen, ...control }) {
  const others = [...new Set([...names, control.value || local])].filter((name) => name !== local);
  if (others.length === 0) return null;
  return html`<label class="field">Executor<select class="input" name="executor" ...${control}>
    <option value="">${unchosen}</option>
    <option value=${local}>local (this machine)</option>
    ${others.map((name) => html`<option value=${name}>${name}</option>`)}
  </select></label>`;
}
