// The rows of DEBT.md: the open ones by urgency, then those that are paid.
import { useResource } from "../../lib/api.js";
import { plural, sentence } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Empty, Loading, PageHeader, Panel, Table } from "../../lib/parts.js";
import { html } from "../../lib/view.js";

/**
 * @typedef {object} Debt
 * @property {string} id
 * @property {string} description
 * @property {string} originTaskId
 * @property {string} originSprintId
 * @property {string} priority
 * @property {number} sprintsOpen
 * @property {boolean} resolved
 * @property {string} [resolvedInSprintId]
 */

const priorities = ["CRITICAL", "HIGH", "NORMAL", "LOW"];

/** @param {{projectId: string, title: string, items: Debt[], known: Set<string>}} props */
function Rows({ projectId, title, items, known }) {
  if (items.length === 0) return null;
  return html`<${Panel} title=${title} count=${items.length}><${Table} headings=${["Priority", "Debt", "Left by"]}>
    ${items.map((debt) => html`<tr>
      <td>${debt.resolved ? html`<span class="badge good">Resolved</span>` : html`<span class="badge ${["bad", "warn"][priorities.indexOf(debt.priority)] ?? ""}">${sentence(debt.priority.toLowerCase())}</span>`}</td>
      <td>
        <p class="prose">${sentence(debt.description)}</p>
        <div class="meta">
          <span class="mono">${debt.id}</span>
          ${debt.originSprintId && html`<span>From ${debt.originSprintId}</span>`}
          ${debt.resolved ? debt.resolvedInSprintId && html`<span>Paid in ${debt.resolvedInSprintId}</span>` : debt.sprintsOpen > 0 && html`<span>Open for ${plural(debt.sprintsOpen, "sprint")}</span>`}
        </div>
      </td>
      <td>${known.has(debt.originTaskId) && html`<a class="button small" href=${link(projectId, "tasks", debt.originTaskId)}>Task ${debt.originTaskId}</a>`}</td>
    </tr>`)}
  <//><//>`;
}

/** @param {{projectId: string}} props */
export function DebtPage({ projectId }) {
  /** @type {import("../../lib/api.js").Resource<{content: string, items: Debt[]}>} */
  const { data, error } = useResource("/api/debt", projectId);
  /** @type {import("../../lib/api.js").Resource<{taskIds: string[]}[]>} */
  const { data: sprints = [] } = useResource("/api/sprints", projectId);
  const known = new Set(sprints.flatMap(({ taskIds }) => taskIds));
  const debt = error?.code === "not_found" ? { content: "", items: [] } : data;
  const open = debt?.items.filter(({ resolved }) => !resolved).sort((a, b) => priorities.indexOf(a.priority) - priorities.indexOf(b.priority)) ?? [];
  // A table has two lines before its rows.
  const unreadable = debt?.items.length === 0 && (debt.content.match(/^\s*\|/gm)?.length ?? 0) > 2;

  return html`<div class="page narrow">
    <${PageHeader} title="Debt" detail=${html`<span>What tasks were let through with. Critical debt becomes the next sprint's first tasks.</span>`} />
    ${!debt && html`<${Loading} error=${error} />`}
    ${unreadable && html`<div class="note warn" role="alert">
      <strong>The table in .brain/DEBT.md could not be read</strong><p>Type <code>git deckent archive-debt</code> to see which line is wrong.</p>
    </div><pre class="code whole">${debt.content}</pre>`}
    ${debt && !unreadable && open.length === 0 && html`<${Empty} icon="check" title="No open debt">
      <p>A task that passes with a shortcoming, such as low coverage or an edit outside its scope, leaves a row here.</p>
    <//>`}
    <${Rows} projectId=${projectId} title="Open" items=${open} known=${known} />
    <${Rows} projectId=${projectId} title="Resolved" items=${debt?.items.filter(({ resolved }) => resolved) ?? []} known=${known} />
    ${open.length > 0 && html`<small>To resolve a row by hand, set its <code>Resolved</code> to <code>true</code> in <code>.brain/DEBT.md</code>.</small>`}
  </div>`;
}
