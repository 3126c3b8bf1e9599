// The toolbar, and the tree of files beside their diffs.
import { useKeys } from "../../lib/keys.js";
import { Empty } from "../../lib/parts.js";
import { useWindowEvent } from "../../lib/signal.js";
import { html, useLayoutEffect, useRef, useState } from "../../lib/view.js";
import { Choice } from "./choice.js";
import { useFiles } from "./files.js";
import { fileAskedFor } from "./position.js";
import { Tree } from "./tree.js";

/** @import { Children } from "../../lib/view.js" */

/**
 * @param {{projectId: string, review: import("./types.js").Review, comments: import("./comments.js").Comments, start?: string,
 *   range: Children, done: Children, send: Children, empty: Children, onPick: (path: string) => void}} props
 */
export function FilesTab({ projectId, review, comments, start, range, done, send, empty, onPick }) {
  const [filter, setFilter] = useState("");
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const { cards, list, entries, files, current, marks, layout, go } = useFiles({ projectId, review, comments, active: true, filter, start, onPick });
  useKeys({ "/": () => field.current?.focus() });
  useLayoutEffect(() => fileAskedFor.subscribe(() => setFilter("")), []); // or it might hide the file
  // Back, and an address that is pasted, ask for a file too.
  useWindowEvent("hashchange", () => {
    const path = new URLSearchParams(location.hash.split("?")[1]).get("file");
    if (path) fileAskedFor.set({ taskId: review.task.id, path });
  });

  // The reader stays at their file when the others come or go. At the top of the list, that would only scroll the filter away.
  const lastFilter = useRef(filter);
  useLayoutEffect(() => {
    if (filter === lastFilter.current) return;
    lastFilter.current = filter;
    const isScrolled = (list.current?.getBoundingClientRect().top ?? 0) < 0;
    if (isScrolled || (filter === "" && current !== files[0])) go(current?.path);
  }, [filter]);

  /** Enter leaves the field, so that the keys act on the files again. @param {KeyboardEvent} event */
  const leaveOnEnter = (event) => {
    if (event.key !== "Enter" || !current) return;
    field.current?.blur();
    go(current.path);
  };

  const any = files.length > 0 || filter !== "";
  const total = review.files.length;
  const viewed = review.files.filter(marks.viewed).length;
  return html`<div>
    <div class="rv-toolbar">
      ${range}
      ${layout.hasRoom && any && html`<${Choice} label="Layout" value=${layout.split ? "split" : "unified"}
        options=${{ unified: "Unified", split: "Split" }} onChange=${layout.choose} />`}
      <label class="rv-progress grow">${total > 0 && html`<progress max=${total} value=${viewed} />${viewed} of ${total} viewed`}</label>
      ${done}${send && html`<span class="rv-send-above">${send}</span>`}
    </div>
    ${!any && empty}
    <div class="rv-body" hidden=${!any}>
      <aside>
        <input class="input" type="search" placeholder="Filter files" aria-label="Filter files" ref=${field} value=${filter}
          onInput=${() => setFilter(field.current?.value ?? "")} onKeyDown=${leaveOnEnter} />
        <${Tree} entries=${entries} current=${current?.path} viewed=${marks.viewed} comments=${comments.byPath} onPick=${go} />
        <p class="rv-keys"><kbd>j</kbd> <kbd>k</kbd> files <kbd>v</kbd> viewed <kbd>c</kbd> lines</p>
      </aside>
      <div>
        ${cards}
        ${files.length === 0 && html`<${Empty} icon="file" title="No changed file has that in its path">
          <button class="button" onClick=${() => setFilter("")}>Clear the filter</button>
        <//>`}
      </div>
    </div>
    ${send && html`<div class="rv-send-below">${send}</div>`}
  </div>`;
}
