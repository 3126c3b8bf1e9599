/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The server words its messages for a terminal, in lower case. @param {string} text */
export function sentence(text) {
  return text.replace(/^[a-z]+(?=[ ,]|$)/, (word) => word[0].toUpperCase() + word.slice(1));
}

/** Reads as "85ms", "45s", "3m 30s" or "2h 5m". @param {number} ms */
export function duration(ms) {
  if (ms >= 1 && ms < 1000) return `${Math.floor(ms)}ms`;
  const seconds = Math.max(Math.floor(ms / 1000), 0);
  const minutes = Math.floor(seconds / 60);
  const parts = minutes < 60 ? [[minutes, "m"], [seconds % 60, "s"]] : [[Math.floor(minutes / 60), "h"], [minutes % 60, "m"]];
  return parts.flatMap(([count, unit]) => (count ? `${count}${unit}` : [])).join(" ") || "0s";
}

/** A cost that is too small for cents must not read as none. @param {number} cost */
export const dollars = (cost) => (cost < 0.005 ? "under $0.01" : `$${cost.toFixed(2)}`);

/** @param {string} time @param {number} now */
export function ago(time, now) {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 1440) return `${Math.floor(minutes / 60)}h ago`;
  return `${plural(Math.floor(minutes / 1440), "day")} ago`;
}

/* eslint-disable no-control-regex -- control characters are what this looks for */

/** Drops a program's colours and cursor moves, and the lines that it overwrote. @param {string} text */
export function plain(text) {
  return text
    .replace(/\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\))/g, "")
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
}

// Controls, characters that take no room or reorder text, and blanks that pass for a space.
const invisible = /[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
// These are what they seem: the usual blanks, the wide space, and the mark that draws a symbol as an emoji.
const harmless = /[\t\n \u3000]|(?<=\p{Extended_Pictographic})\ufe0f/u;
const toSpell = new RegExp(`(?!${harmless.source})${invisible.source}`, "gu");

/** @param {string} character */
const spell = (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;

/** Spells out, as in ‹U+202E›, the characters that could make a text read as another. @param {string} text */
export const visible = (text) => text.replace(toSpell, spell);

/** For a text of one line, such as a title, in which a line break is spelled out too. @param {string} text */
export const visibleLine = (text) => visible(text).replaceAll("\n", spell);

// A tab, and a space that begins a name, ends one, or follows another space.
const unseenBlank = /\t|(?<=^|[ /]) | (?=\/|$)/g;

/** For a path, in which each blank counts. @param {string} path */
export const visiblePath = (path) => visibleLine(path).replace(unseenBlank, spell);
