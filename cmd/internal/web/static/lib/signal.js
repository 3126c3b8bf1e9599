import { useEffect, useLayoutEffect, useRef, useState } from "./view.js";

/**
 * A value that several views show.
 * @template T
 */
export class Signal {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /**
   * Returns the function that ends the subscription.
   * @param {(value: T) => void} listener
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/**
 * @template T
 * @param {Signal<T>} signal
 */
export function useSignal(signal) {
  const [, show] = useState(signal.value);
  useEffect(() => {
    show(signal.value);
    return signal.subscribe(show);
  }, [signal]);
  return signal.value;
}

/** Listens to the window while the view is shown, always with the latest handler. @param {string} type @param {(event: any) => void} handle */
export function useWindowEvent(type, handle) {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listening = new AbortController();
    addEventListener(type, (event) => latest.current(event), { signal: listening.signal });
    return () => listening.abort();
  }, [type]);
}
