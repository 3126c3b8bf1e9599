// What a run printed. It can be read and copied, and takes no input.
import { plain } from "../../lib/format.js";
import { CopyButton, Panel } from "../../lib/parts.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../../lib/view.js";

/** @import { RunEvent } from "../../lib/types.js" */

// More than this makes the page slow to lay out. Copy still takes it all.
const mostShown = 100_000;

/** @param {RunEvent} event */
function printed({ type, params: { command, status, text = "" } }) {
  if (type === "output") return text;
  if (status === "started" && command) return `$ ${command}\n`;
  return text && ["command", "message", "warning", "error"].includes(type) ? text.replace(/\n?$/, "\n") : "";
}

/** @param {{events: RunEvent[], over: boolean}} props */
export function Output({ events, over }) {
  const [follow, setFollow] = useState(true);
  const [pausedAt, setPausedAt] = useState(/** @type {RunEvent[] | null} */ (null));
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const upTo = pausedAt ?? events;
  const whole = useMemo(() => upTo.map(printed).join(""), [upTo]);
  const cut = whole.length > mostShown;
  const text = useMemo(() => plain(cut ? whole.slice(-mostShown).replace(/^.*\n(?=.)/, "") : whole), [whole]);

  useLayoutEffect(() => {
    if (follow && box.current) box.current.scrollTop = box.current.scrollHeight;
  }, [text, follow]);
  // Scrolling up lets go of the end, and scrolling back down takes hold of it.
  const scrolled = (/** @type {{target: HTMLElement}} */ { target }) => setFollow(target.scrollHeight - target.scrollTop - target.clientHeight < 8);

  const tools = html`
    <button class="button small" aria-pressed=${follow} onClick=${() => setFollow(!follow)}>Follow</button>
    ${(!over || pausedAt) && html`<button class="button small" onClick=${() => setPausedAt(pausedAt ? null : events)}>${pausedAt ? "Resume" : "Pause"}</button>`}
    <${CopyButton} text=${() => plain(whole)} />`;
  return html`<${Panel} title="Output" tools=${tools}>
    ${cut && html`<small class="output-note">This is the end of the output. Copy takes all of it.</small>`}
    <pre class="output" ref=${box} tabindex="0" onScroll=${scrolled}>${text || html`<span class="muted">Nothing was printed${over ? "" : " yet"}.</span>`}</pre>
    ${pausedAt && html`<small class="output-note" role="status">Paused${events.length > pausedAt.length && ", with more to show"}. The run is not affected.</small>`}
  <//>`;
}
