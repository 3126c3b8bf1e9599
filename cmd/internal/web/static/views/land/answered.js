import { useRef } from "../../lib/view.js";

/**
 * Gives the name of the work that runs, and still gives it afterwards, until the server's next answer has come.
 * Meanwhile the page would otherwise show how things stood before the work, and offer it again.
 * @param {string} doing empty while nothing runs @param {unknown} answer the newest
 */
export function useUntilAnswered(doing, answer) {
  const last = useRef({ doing, answer });
  if (doing || answer !== last.current.answer) last.current = { doing, answer };
  return last.current.doing;
}
