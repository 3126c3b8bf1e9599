// What a file is, where its lines would not tell: a program, a symbolic link or a submodule.
import { html } from "../../lib/view.js";

/** @import { Change } from "./types.js" */

const link = "120000";

/** @type {Record<string, string>} */
const kinds = { 100644: "a plain file", 100755: "executable", [link]: "a symbolic link", 160000: "a submodule" };

/** Whether a side of the diff is a link's target, which never ends in a newline. @param {Change} file @param {boolean} old */
export const isLink = ({ oldMode, newMode }, old) => (old ? oldMode : newMode) === link;

/** @param {Change} file */
function describe({ oldMode, newMode }) {
  if (oldMode && newMode && oldMode !== newMode) return `The mode changed from ${oldMode} to ${newMode}: it was ${kinds[oldMode]}, and is now ${kinds[newMode]}.`;
  const mode = newMode ?? oldMode;
  if (!mode || (oldMode === newMode && mode === "100755")) return "";
  return `It ${newMode ? "is" : "was"} ${kinds[mode]} (mode ${mode}).`;
}

/** @param {{file: Change}} props */
export function Mode({ file }) {
  const text = describe(file);
  const hasTarget = isLink(file, true) || isLink(file, false);
  return text && html`<p class="rv-aside rv-mode">${text}${hasTarget && " A link's one line is the path that it points to."}</p>`;
}
