import { changed } from "./changes.js";
import { useEffect, useRef, useState } from "./view.js";

const tokenKey = "agentdeck.token";

/** Moves the token out of the address, where it would be bookmarked and shared. */
export function takeToken() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (token) {
    localStorage.setItem(tokenKey, decodeURIComponent(token));
    history.replaceState(null, "", "#/");
  }
}

/** What went wrong, and what to do about it. A status of 0 means no answer. */
export class ApiError extends Error {
  /** @param {string} message @param {number} status @param {string} [hint] */
  constructor(message, status, hint) {
    super(message);
    this.status = status;
    this.hint = hint;
  }
}

/** @param {string} path @param {string} [projectId] */
export function address(path, projectId) {
  return projectId ? `${path}${path.includes("?") ? "&" : "?"}projectId=${encodeURIComponent(projectId)}` : path;
}

/** @param {string} url @param {RequestInit} [options] */
async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new ApiError("the server does not answer", 0, "start it again with 'git deckent web'");
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok && body !== undefined) return body;
  const hint = response.status === 401 ? "open the link that 'git deckent web' printed, which holds the token" : body?.hint;
  throw new ApiError(body?.error ?? `the server's answer (${response.status}) could not be read`, response.status, hint);
}

/** @param {string} path such as "/api/tasks" @param {string} [projectId] */
export function get(path, projectId) {
  return call(address(path, projectId));
}

/** @param {string} path @param {string} [projectId] @param {object} [body] */
export async function post(path, projectId, body = {}) {
  const headers = new Headers({ "Content-Type": "application/json" });
  const token = localStorage.getItem(tokenKey);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const reply = await call(address(path, projectId), { method: "POST", headers, body: JSON.stringify(body) });
  changed.set(projectId ?? "");
  return reply;
}

/**
 * @template T
 * @typedef {{data?: T, error?: ApiError, reload: () => void}} Resource
 */

/**
 * Fetches a path, and again whenever the project's records change, unless live
 * is false. The last data stays while a later fetch runs or fails.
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
    if (!url) return;
    let wanted = true;
    let busy = false;
    // A slow answer that nobody wants would hold one of the browser's six connections.
    const leaving = new AbortController();
    let again = false;
    // One fetch at a time: a burst of changes costs one more, and none overtakes another.
    reload.current = async () => {
      again = true;
      if (busy) return;
      for (busy = true; again && wanted; ) {
        again = false;
        await call(url, { signal: leaving.signal }).then(
          (data) => wanted && setResult({ url, data }),
          (error) => wanted && setResult((last) => ({ url, data: last.url === url ? last.data : undefined, error })),
        );
      }
      busy = false;
    };
    reload.current();
    const unsubscribe = changed.subscribe((id) => live && (!id || !projectId || id === projectId) && reload.current());
    // Edits in a worktree change no record, and are made in another window.
    const refresh = () => live && reload.current();
    addEventListener("focus", refresh);
    return () => {
      wanted = false;
      leaving.abort();
      unsubscribe();
      removeEventListener("focus", refresh);
    };
  }, [url, live]);

  return { ...(result.url === url ? result : {}), reload: () => reload.current() };
}

/**
 * Tracks something that the user set off: run(work) sets busy, and keeps the error.
 * @returns {{busy: boolean, error?: ApiError, run: (work: () => Promise<unknown>) => Promise<void>, clear: () => void}}
 */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy: boolean, error?: ApiError}} */ ({ busy: false }));
  const running = useRef(false);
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
