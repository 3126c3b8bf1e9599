// What no check can judge, and a person should look at.
import { plural, sentence, visibleLine } from "../../lib/format.js";
import { Hint } from "../../lib/hints.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { html } from "../../lib/view.js";
import { placeOf } from "./code.js";
import { fileAskedFor } from "./position.js";

/** @import { Concern } from "../../lib/types.js" */

/**
 * Each concern leads to its file in the whole diff, because the changes since the last look may lack it.
 * @param {{projectId: string, taskId: string, concerns?: Concern[]}} props
 */
export function Concerns({ projectId, taskId, concerns }) {
  if (!concerns?.length) return null;
  /** @param {Concern} concern */
  const item = (concern) => {
    const href = `${link(projectId, "tasks", taskId, "review")}?${new URLSearchParams({ file: concern.path })}`;
    return html`<li>
      <a class="mono" href=${href} onClick=${() => fileAskedFor.set({ taskId, path: concern.path })}>${placeOf(concern)}</a>
      <span class="badge">${concern.kind.replaceAll("_", " ")}</span>
      <span><${Hint} text=${sentence(visibleLine(concern.text))} projectId=${projectId} /></span>
    </li>`;
  };
  return html`<details class="rv-warning rv-concerns" open>
    <summary><${Icon} name="alert" />${plural(concerns.length, "concern")}</summary>
    <ul>${concerns.map(item)}</ul>
  </details>`;
}
