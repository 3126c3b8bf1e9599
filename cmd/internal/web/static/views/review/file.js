import { plural, visiblePath } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { html } from "../../lib/view.js";
import { notesOn } from "./cards.js";
import { Lines, Path, Status } from "./code.js";
import { Diff, guessHeight } from "./diff.js";
import { Near } from "./near.js";

/** @import { File, Source } from "./types.js" */

/** How tall a file's card is likely to be, with the gap under it. @param {File} file @param {boolean} open */
export const cardHeight = (file, open) => 58 + (open ? guessHeight(file) : 0);

/**
 * @param {{source: Source, file: File, open: boolean, current: boolean, viewed: boolean, lapsed: boolean, split: boolean, whole: boolean,
 *   comments: import("./comments.js").Comments, onOpen: (open: boolean) => void, onViewed: (viewed: boolean) => void}} props
 */
export function FileCard({ source, file, open, current, viewed, lapsed, split, whole, comments, onOpen, onViewed }) {
  const count = comments.byPath.get(file.path)?.length;
  const drafted = comments.drafts.some((draft) => draft.file.path === file.path);
  const comment = () => {
    onOpen(true);
    comments.draft(file.path, 0).open({ file, base: source.base, tree: source.tree });
  };
  const draw = () => html`<${Diff} source=${source} file=${file} split=${split} whole=${whole} notes=${notesOn(comments, file)} />`;
  return html`<section class="rv-file" data-path=${file.path} data-current=${current} data-held=${Boolean(file.held)} aria-label=${visiblePath(file.path)}>
    <header>
      <button class="rv-title" aria-expanded=${open} onClick=${() => onOpen(!open)}>
        <span class="rv-chevron" /><${Status} status=${file.status} /><${Path} ...${file} />
      </button>
      ${file.judges && html`<span class="badge warn">Judges the work</span>`}
      ${!file.inScope && html`<span class="badge warn">Outside the scope</span>`}
      ${lapsed && html`<span class="badge accent">Changed since viewed</span>`}
      ${count && !open && html`<span class="badge">${plural(count, "comment")}</span>`}
      ${drafted && !open && html`<span class="badge accent">Draft</span>`}
      <${Lines} ...${file} />
      <button class="button small quiet" title="Comment on the whole file" aria-label="Comment on the whole file" onClick=${comment}>
        <${Icon} name="message" />
      </button>
      <label class="button small rv-mark"><input type="checkbox" checked=${viewed} onChange=${() => onViewed(!viewed)} />Viewed</label>
    </header>
    ${file.held && html`<p class="rv-aside warn" role="status">This diff has changed. It stays as it was until you add or cancel your comment.</p>`}
    ${open && html`<${Near} name=${`${file.id} ${split}`} guess=${guessHeight(file)} keep=${whole || current || drafted} draw=${draw} />`}
  </section>`;
}
