import { html } from "../../lib/view.js";

/**
 * A few buttons of which one is pressed.
 * @param {{label: string, value: string, options: Record<string, string>, onChange: (value: string) => void}} props
 */
export function Choice({ label, value, options, onChange }) {
  return html`<div class="rv-choice" role="group" aria-label=${label}>
    ${Object.entries(options).map(([key, text]) => html`<button aria-pressed=${key === value} onClick=${() => onChange(key)}>${text}</button>`)}
  </div>`;
}
