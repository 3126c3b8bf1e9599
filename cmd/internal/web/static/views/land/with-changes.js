import { html } from "../../lib/view.js";

/**
 * The choice that `--with-changes` is in a terminal, as the field "withChanges" of a form that starts work.
 * @param {{checked?: boolean, onInput?: (event: {target: HTMLInputElement}) => void}} props
 */
export function WithChangesChoice(props) {
  return html`<label class="choice"><input type="checkbox" name="withChanges" ...${props} />
    <span>Include my uncommitted changes<small>The work starts from your checkout as it is now. It can land once you have committed them.</small></span></label>`;
}
