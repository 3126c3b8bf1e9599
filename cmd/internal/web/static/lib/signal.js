import { useEffect, useState } from "./view.js";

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
