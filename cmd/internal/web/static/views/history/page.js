// How the sprints went, from their logs in .brain/sprints.
import { useResource } from "../../lib/api.js";
import { duration, plural, visible } from "../../lib/format.js";
import { link } from "../../lib/links.js";
import { Empty, Loading, PageHeader, Panel, Table } from "../../lib/parts.js";
import { html } from "../../lib/view.js";
import { Figures, Legend, timeSteps } from "../sprint/shared.js";
import { Chart } from "./chart.js";

/** @import { Resource } from "../../lib/api.js" */

/**
 * @typedef {object} Log
 * @property {string} id
 * @property {string} [title]
 * @property {number} totalTasks
 * @property {number} completedTasks those with debt among them
 * @property {number} techDebtTasks
 * @property {number} noGoTasks all others
 * @property {number} notRunTasks those of them that never ran
 * @property {number | null} coveragePercent
 * @property {number} durationMs
 */

const charted = 30;

/** @param {number} value */
const percent = (value) => `${Math.round(value * 10) / 10}%`;
/** @param {Log} log */
const passRate = (log) => (100 * log.completedTasks) / (log.totalTasks || 1);

/** @param {{logs: Log[]}} props */
function Charts({ logs }) {
  /** @param {(log: Log) => [text: string, ...values: [tone: string, value: number][]]} read */
  const points = (read) => logs.slice(-charted).map((log) => {
    const [text, ...values] = read(log);
    return { label: log.id.replace(/^\D*0*(?=\d)/, ""), text: `${log.id}: ${text}`, values };
  });
  const share = { line: true, max: 100, steps: [25], format: percent };
  return html`<div class="sp-pair">
    <${Panel} title="Tasks" tools=${html`<${Legend} entries=${[["good", "Passed"], ["warn", "With debt"], ["bad", "Not passed"]]} />`}>
      <${Chart} title="Tasks by outcome" steps=${[1, 2, 5, 10, 20, 50, 100, 250]} format=${String} points=${points(({ completedTasks, techDebtTasks, noGoTasks }) => [
        `${completedTasks} passed, ${techDebtTasks} of them with debt; ${noGoTasks} did not`,
        ["good", completedTasks - techDebtTasks], ["warn", techDebtTasks], ["bad", noGoTasks],
      ])} />
    <//>
    <${Panel} title="Pass rate">
      <${Chart} title="Pass rate" ...${share} points=${points((log) => [percent(passRate(log)), ["accent", passRate(log)]])} />
    <//>
    <${Panel} title="Duration">
      <${Chart} title="Duration" steps=${timeSteps} format=${duration} points=${points(({ durationMs }) => [duration(durationMs), ["accent", durationMs]])} />
    <//>
    <${Panel} title="Coverage">
      ${logs.slice(-charted).some((log) => log.coveragePercent !== null)
        ? html`<${Chart} title="Coverage" ...${share} points=${points(({ coveragePercent: value }) => (value === null ? ["not measured"] : [percent(value), ["accent", value]]))} />`
        : html`<p class="padded muted">Not measured. Set <code>coverage_report</code> to the file that one of your checks writes.</p>`}
    <//>
  </div>`;
}

/** @param {{projectId: string, logs: Log[]}} props */
function History({ projectId, logs }) {
  // Logs are committed, so a clone has some whose sprints ran elsewhere.
  /** @type {Resource<{id: string}[]>} */
  const { data: sprints } = useResource("/api/sprints", projectId);
  /** @param {"totalTasks" | "completedTasks" | "techDebtTasks" | "durationMs"} key */
  const sum = (key) => logs.reduce((total, log) => total + log[key], 0);
  return html`
    <${Figures} figures=${[
      ["Sprints", logs.length, logs.length > charted ? `The last ${charted} are charted` : plural(sum("totalTasks"), "task")],
      ["Pass rate", percent((100 * sum("completedTasks")) / (sum("totalTasks") || 1)), `${plural(sum("completedTasks"), "task")} passed`],
      ["Left debt", sum("techDebtTasks"), html`<a href=${link(projectId, "debt")}>See what is open</a>`],
      ["Mean duration", duration(sum("durationMs") / logs.length), `${duration(sum("durationMs"))} in all`],
    ]} />
    <${Charts} logs=${logs} />
    <div class="card flush"><div class="scroll" tabindex="0" role="region" aria-label="The numbers">
      <${Table} kind="sp-numbers" headings=${["Sprint", "Tasks", "Passed", "With debt", "Failed", "Not run", "Coverage", "Duration"]}>${[...logs].reverse().map((log) => html`<tr>
        <td>
          ${sprints?.some(({ id }) => id === log.id) ? html`<a class="mono" href=${link(projectId, "sprints", log.id)}>${log.id}</a>` : html`<span class="mono muted">${log.id}</span>`}
          <span>${log.title}</span>
        </td>
        ${[log.totalTasks, log.completedTasks, log.techDebtTasks, log.noGoTasks - log.notRunTasks, log.notRunTasks].map((count) => html`<td class=${count ? "" : "muted"}>${count}</td>`)}
        <td>${log.coveragePercent === null ? "–" : percent(log.coveragePercent)}</td><td>${duration(log.durationMs)}</td>
      </tr>`)}<//>
    </div></div>`;
}

/** @param {{problems: string[]}} props */
function Unreadable({ problems }) {
  return html`<div class="note warn" role="alert">
    <strong>The figures leave out ${plural(problems.length, "log")} that cannot be read</strong>
    ${problems.map((problem) => html`<p key=${problem} class="mono">${visible(problem)}</p>`)}
    <p>Once you correct a log, its sprint counts again.</p>
  </div>`;
}

/** @param {{projectId: string}} props */
function NoHistory({ projectId }) {
  return html`<${Empty} icon="chart" title="No sprint has finished yet">
    <p>Each one adds its outcomes, duration and coverage to the charts here.</p>
    <a class="button" href=${link(projectId, "sprint")}>Go to the sprint</a>
  <//>`;
}

/** @param {{projectId: string}} props */
export function HistoryPage({ projectId }) {
  /** @type {Resource<{logs: Log[], unreadable: string[]}>} */
  const { data, error } = useResource("/api/history/report", projectId);
  const { logs = [], unreadable = [] } = data ?? {};
  return html`<div class="page">
    <${PageHeader} title="History" detail="How each finished sprint went" />
    ${!data && html`<${Loading} error=${error} />`}
    ${unreadable.length > 0 && html`<${Unreadable} problems=${unreadable} />`}
    ${logs.length > 0 && html`<${History} projectId=${projectId} logs=${logs} />`}
    ${data && logs.length + unreadable.length === 0 && html`<${NoHistory} projectId=${projectId} />`}
  </div>`;
}
