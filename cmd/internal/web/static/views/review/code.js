import { visible, visiblePath } from "../../lib/format.js";
import { html } from "../../lib/view.js";

/** @import { Token } from "./syntax.js" */

/** A path, with its line if it has one. @param {{path: string, line?: number}} place */
export function placeOf({ path, line }) {
  if (path === ".") return "The whole work"; // a reviewer's finding may name no file
  return visiblePath(path) + (line ? `:${line}` : "");
}

/**
 * Cuts a line wherever a token or a changed word begins or ends, so that each piece can show both.
 * @param {string} text
 * @param {Token[]} tokens
 * @param {[number, number][]} words
 */
export function pieces(text, tokens = [], words = []) {
  const { length } = text;
  const edges = new Set([length, ...tokens.flatMap(({ start, end }) => [start, end]), ...words.flat()]);
  const cuts = [...edges].filter((edge) => edge > 0 && edge <= length).sort((a, b) => a - b);
  let token = 0;
  let word = 0;
  return cuts.map((end, i) => {
    const start = cuts[i - 1] ?? 0;
    while (tokens[token]?.end <= start) token++;
    while (words[word]?.[1] <= start) word++;
    const names = [tokens[token]?.start <= start && tokens[token].name, words[word]?.[0] <= start && "rv-word"];
    const name = names.filter(Boolean).join(" ");
    const piece = visible(text.slice(start, end));
    return name ? html`<span class=${name}>${piece}</span>` : piece;
  });
}

/** @param {{added: number, removed: number, binary?: boolean}} change */
export function Lines({ added, removed, binary }) {
  if (binary) return html`<span class="rv-lines muted">binary</span>`;
  return html`<span class="rv-lines"><span class="added">+${added}</span> <span class="removed">−${removed}</span></span>`;
}

/** @type {Record<string, string>} */
const statuses = { A: "Added", M: "Modified", D: "Deleted", R: "Renamed", T: "Changed in type" };

/** @param {{status: string}} props */
export function Status({ status }) {
  return html`<span class="rv-status" data-status=${status} role="img" aria-label=${statuses[status]} title=${statuses[status]} />`;
}

/** @param {{path: string, oldPath?: string}} props */
export function Path({ path, oldPath }) {
  const cut = path.lastIndexOf("/") + 1;
  const before = (oldPath ? `${visiblePath(oldPath)} → ` : "") + visiblePath(path.slice(0, cut));
  return html`<span class="rv-path"><span class="muted">${before}</span>${visiblePath(path.slice(cut))}</span>`;
}
