// The small pieces that every view is made of.
import { ago, plural, sentence } from "./format.js";
import { Hint } from "./hints.js";
import { Icon } from "./icons.js";
import { Signal, useSignal } from "./signal.js";
import { html, useEffect, useState } from "./view.js";

/** @import { Children } from "./view.js" */
/** @import { Size } from "./types.js" */

/** @param {{size: Size}} props */
export function DiffSize({ size }) {
  if (!size.files) return null;
  return html`<span class="size">
    ${plural(size.files, "file")} <span class="added">+${size.added}</span> <span class="removed">−${size.removed}</span>
  </span>`;
}

const clock = new Signal(0);
setInterval(() => clock.set(clock.value + 1), 30_000);

/** @param {{time: string}} props */
export function Ago({ time }) {
  useSignal(clock);
  return html`<time datetime=${time} title=${new Date(time).toLocaleString()}>${ago(time, Date.now())}</time>`;
}

/** A page's heading. Its children are the page's buttons. @param {{title: Children, detail?: Children, children?: Children}} props */
export function PageHeader({ title, detail, children }) {
  return html`<header class="page-header">
    <div><h1>${title}</h1>${detail && html`<div class="meta">${detail}</div>`}</div>
    <div class="row">${children}</div>
  </header>`;
}

/** @param {{icon?: import("./icons.js").IconName, title: string, children?: Children}} props */
export function Empty({ icon = "inbox", title, children }) {
  return html`<div class="empty"><${Icon} name=${icon} /><h2>${title}</h2>${children}</div>`;
}

/** @param {{error?: {message: string, hint?: string, code?: string}, tone?: string, children?: Children}} props */
export function ErrorNote({ error, tone = "bad", children }) {
  if (!error) return null;
  return html`<div class="note ${tone}" role=${tone === "bad" ? "alert" : "status"}>
    <strong><${Hint} text=${sentence(error.message)} code=${error.code} /></strong>
    ${error.hint && html`<p><${Hint} text=${sentence(error.hint)} code=${error.code} /></p>`}
    ${children}
  </div>`;
}

/** A card with a heading. @param {{title: string, count?: number, tools?: Children, children: Children}} props */
export function Panel({ title, count, tools, children }) {
  return html`<section class="card flush" aria-label=${title}>
    <header class="card-header"><h2>${title}</h2>${count && html`<span class="badge">${count}</span>`}<span class="grow" />${tools}</header>
    ${children}
  </section>`;
}

/** Its children are the rows. @param {{headings: string[], kind?: string, children: Children}} props */
export function Table({ headings, kind = "rows", children }) {
  return html`<table class="table ${kind}">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${children}</tbody>
  </table>`;
}

/** Stands in for a resource that has no data yet. @param {{error?: Error}} props */
export function Loading({ error }) {
  return error ? html`<${ErrorNote} error=${error} />` : html`<p class="loading" role="status">Loading…</p>`;
}

/** @param {{text: string | (() => string), label?: string}} props */
export function CopyButton({ text, label = "Copy" }) {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(setOutcome, 2000, "");
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () =>
    navigator.clipboard.writeText(typeof text === "string" ? text : text()).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not allowed to copy"),
    );
  return html`<button type="button" class="button small" aria-live="polite" onClick=${copy}>
    <${Icon} name=${outcome === "Copied" ? "check" : "copy"} />${outcome || label}
  </button>`;
}

/** A command for the user's own terminal. @param {{text: string}} props */
export function Command({ text }) {
  return html`<div class="command"><code>${text}</code><${CopyButton} text=${text} /></div>`;
}
