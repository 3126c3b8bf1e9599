import { announce, changed, connection } from "./changes.js";
import { decode } from "./links.js";
import { addNotices, forgetDismissed } from "./notices.js";
import { fetchWithToken, token } from "./token.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./view.js";

/** What went wrong, and what to do about it. The code is the server's, or "no_answer". */
export class ApiError extends Error {
  /** @param {string} message @param {string} code @param {string} [hint] */
  constructor(message, code, hint) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** The server's own words for this are meant for a script. */
export const needsToken = new ApiError("this page lacks the server's token", "needs_token", "open the new link that 'git deckent web' printed, here or in another tab");

/** @param {import("./types.js").Failure} failure */
export const failureOf = ({ error, code, hint }) => (code === needsToken.code ? needsToken : new ApiError(error, code, hint));

/** The frame already says when the server does not answer. @param {ApiError} [error] */
export const unlessOffline = (error) => (error?.code === "no_answer" ? undefined : error);

/** @param {string} path @param {string} [projectId] */
export function address(path, projectId) {
  return projectId ? `${path}${path.includes("?") ? "&" : "?"}projectId=${encodeURIComponent(projectId)}` : path;
}

/** A GET, unless the options say otherwise. @param {string} path such as "/api/tasks" @param {string} [projectId] @param {RequestInit} [options] */
export async function call(path, projectId, options) {
  const response = await fetchWithToken(address(path, projectId), options).catch(() => {
    throw new ApiError("the server does not answer", "no_answer", "start it again with 'git deckent web'");
  });
  const body = await response.json().catch(() => undefined);
  // An object holds its own notices. A list has them in headers, and the overview in each project.
  addNotices(body?.notices, projectId);
  addNotices(response.headers.get("Deckent-Notice")?.split(", ").map(decode), projectId);
  if (Array.isArray(body)) body.forEach((project) => addNotices(project.notices, project.id));
  if (body === undefined) throw new ApiError(`the server's answer (${response.status}) could not be read`, "internal");
  // Some replies of 404 have no code, because scripts compare their whole body.
  if (!response.ok) throw failureOf({ code: response.status === 404 ? "not_found" : "internal", ...body });
  return body;
}

/** @param {string} path @param {string} [projectId] @param {object} [body] */
export async function post(path, projectId, body = {}) {
  forgetDismissed();
  const reply = await call(path, projectId, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  announce(projectId ?? "");
  return reply;
}

/**
 * @template T
 * @typedef {{data?: T, error?: ApiError, reload: () => void}} Resource
 */

/**
 * Fetches a path, and again when the user comes back to the window and, unless live is
 * false, when the project's records change. The last data stays while a later fetch runs or fails.
 * @template [T=any]
 * @param {string | null} path null fetches nothing
 * @param {string} [projectId]
 * @param {{live?: boolean}} [options]
 * @returns {Resource<T>}
 */
export function useResource(path, projectId, { live = true } = {}) {
  const url = path && address(path, projectId);
  const [result, setResult] = useState(/** @type {{url?: string, data?: T, error?: ApiError}} */ ({}));
  const reload = useRef(() => {});

  useEffect(() => {
    if (!url || !path) return;
    let busy = false;
    let again = false;
    let wasAnswered = true;
    // A slow answer that nobody wants would hold one of the browser's six connections.
    const leaving = new AbortController();
    const { signal } = leaving;
    // One fetch at a time: a burst of changes costs one more, and none overtakes another.
    reload.current = async () => {
      again = true;
      if (busy) return;
      busy = true;
      while (again && !signal.aborted) {
        again = false;
        const { data, error } = await call(path, projectId, { signal }).then((data) => ({ data, error: undefined }), (error) => ({ data: undefined, error }));
        wasAnswered = error?.code !== "no_answer";
        if (!signal.aborted) setResult((last) => ({ url, data: error && last.url === url ? last.data : data, error }));
      }
      busy = false;
    };
    reload.current();
    // What the server never answered is asked again once it is back.
    const unsubscribe = changed.subscribe((id) => (live || !wasAnswered) && (!id || !projectId || id === projectId) && reload.current());
    // What the server offers depends on the token.
    const forgetToken = token.subscribe(reload.current);
    // Edits in a worktree change no record, and are made in another window.
    addEventListener("focus", reload.current, { signal });
    return () => {
      leaving.abort();
      unsubscribe();
      forgetToken();
    };
  }, [url, live]);

  return { ...(result.url === url ? result : {}), reload: () => void reload.current() };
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

/**
 * Tracks something that the user set off: run(work) sets busy, and keeps the error.
 * @returns {{busy: boolean, error?: ApiError, run: (work: () => Promise<unknown>) => Promise<void>, clear: () => void}}
 */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy: boolean, error?: ApiError}} */ ({ busy: false }));
  const running = useRef(false);
  const lackedToken = state.error === needsToken;
  useEffect(() => (lackedToken ? token.subscribe(() => setState({ busy: false })) : undefined), [lackedToken]);
  const lackedServer = state.error?.code === "no_answer";
  useLayoutEffect(() => (lackedServer ? connection.subscribe((now) => now !== "lost" && setState({ busy: running.current })) : undefined), [lackedServer]);
  return {
    ...state,
    clear: () => setState({ busy: running.current }),
    async run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      const error = await work().then(() => undefined, (error) => error);
      running.current = false;
      setState({ busy: false, error });
    },
  };
}
