import { html } from "../../lib/view.js";

/** The choice that `--with-changes` is in a terminal, as the field "withChanges" of a form that starts work. */
export function WithChangesChoice() {
  return html`<label class="choice"><input type="checkbox" name="withChanges" />
    <span>Include my uncommitted changes<small>The work starts from your checkout as it is now. It can land once you have committed them.</small></span></label>`;
}
