// MEMORY.md, a card for each section. Only headings, lists and code are styled.
import { useResource } from "../../lib/api.js";
import { useFilter } from "../../lib/filter.js";
import { link } from "../../lib/links.js";
import { Empty, Loading, PageHeader, Panel } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/** @param {string} text */
function sectionsOf(text) {
  const sections = [{ title: "Notes", lines: /** @type {{text: string, fenced: boolean}[]} */ ([]) }];
  let fenced = false;
  for (const line of text.replace(/^\uFEFF/, "").split(/\r?\n/)) {
    const heading = !fenced && /^#{1,6}\s+(.+)/.exec(line)?.[1];
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    else if (heading) sections.push({ title: heading === "Memory" ? "Notes" : heading, lines: [] });
    else if (line.trim()) sections.at(-1)?.lines.push({ text: line, fenced });
  }
  // The file grows at its end. The user's own notes stay on top.
  const filled = sections.filter(({ lines }) => lines.length).map((section) => ({ ...section, sprint: /^Sprint (\S+) Learnings$/i.exec(section.title)?.[1] }));
  return [...filled.filter(({ sprint }) => !sprint), ...filled.filter(({ sprint }) => sprint).reverse()];
}

/** @param {{text: string, fenced: boolean}} props */
function Line({ text, fenced }) {
  if (fenced) return html`<pre class="prose">${text}</pre>`;
  const item = /^(\s*)[-*+] (.*)/.exec(text);
  const parts = (item?.[2] ?? text).split(/`([^`]+)`/).map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));
  return html`<p class="prose ${item ? "bullet" : ""} ${item?.[1] ? "nested" : ""}">${parts}</p>`;
}

/** @param {{projectId: string}} props */
export function MemoryPage({ projectId }) {
  const { data, error } = useResource("/api/memory", projectId);
  const { field, matches } = useFilter("Filter the memory");
  /** @type {ReturnType<typeof sectionsOf> | undefined} */
  const all = error?.code === "not_found" ? [] : data && sectionsOf(data.content);
  const shown = all?.map((section) => ({ ...section, lines: section.lines.filter(({ text }) => matches(`${section.title} ${text}`)) })).filter(({ lines }) => lines.length);

  return html`<div class="page narrow">
    <${PageHeader} title="Memory" detail=${html`<span>What sprints have learned. Edit it in <code>.brain/MEMORY.md</code>.</span>`}>${all?.length ? field : null}<//>
    ${!all && html`<${Loading} error=${error} />`}
    ${all?.length === 0 && html`<${Empty} icon="book" title="Nothing learned yet">
      <p>Each sprint notes what failed or left debt. Later workers are given the lines that bear on their task, your own notes too.</p>
      <a class="button" href=${link(projectId, "sprint")}>Go to the sprint</a>
    <//>`}
    ${all?.length && !shown?.length ? html`<${Empty} icon="book" title="No line matches" />` : null}
    ${shown?.map(({ title, sprint, lines }) => html`<${Panel} title=${sprint ? `Learned in ${sprint}` : title}>
      <div class="sp-notes padded">${lines.map((line) => html`<${Line} ...${line} />`)}</div>
    <//>`)}
  </div>`;
}
