// What no check can judge, and a person should look at.
import { plural, sentence, visibleLine } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { Icon } from "../../lib/icons.js";
import { html } from "../../lib/view.js";
import { FileLink } from "./file-link.js";

/** @import { Concern } from "../../lib/types.js" */

/** @param {{projectId: string, taskId: string, concerns?: Concern[]}} props */
export function Concerns({ projectId, taskId, concerns }) {
  if (!concerns?.length) return null;
  /** @param {Concern} concern */
  const item = ({ path, line, kind, text }) => html`<li>
    <${FileLink} projectId=${projectId} taskId=${taskId} path=${path} line=${line} />
    <span class="badge">${kind.replaceAll("_", " ")}</span>
    <span><${Hint} text=${sentence(visibleLine(text))} projectId=${projectId} /></span>
  </li>`;
  return html`<details class="rv-warning rv-concerns" open>
    <summary><${Icon} name="alert" />${plural(concerns.length, "concern")}</summary>
    <ul>${concerns.map(item)}</ul>
  </details>`;
}
