import { ask } from "../../lib/api.js";
import { useEffect, useState } from "../../lib/view.js";

/** @import { Reading } from "./types.js" */

/** The server sends the bytes of a UTF-16 file as they are, which is not its text. @param {string} text */
export const garbled = (text) => text.includes("\0");

/**
 * What planning would make of a text, asked once the typing rests. The last
 * answer stays until the next comes.
 * @param {string} projectId @param {string} [content]
 */
export function useReading(projectId, content) {
  const [reading, setReading] = useState(/** @type {Reading | undefined} */ (undefined));
  useEffect(() => {
    if (content === undefined || garbled(content)) return setReading(undefined);
    let wanted = true;
    // Planning reports the same problems, so a failure here only costs the preview.
    const read = () => ask("/api/directives/check", projectId, { content }).catch(() => undefined).then((answer) => wanted && setReading(answer));
    const timer = setTimeout(read, reading ? 200 : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [content]);
  return reading;
}
