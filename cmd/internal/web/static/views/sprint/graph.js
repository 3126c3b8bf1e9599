// The dependency graph: each task stands to the right of all that it waits for.
import { link } from "../../lib/links.js";
import { Panel } from "../../lib/parts.js";
import { StandingBadge, toneOf } from "../../lib/standing.js";
import { html, useState } from "../../lib/view.js";
import { Legend } from "./shared.js";

/** @import { SprintTask } from "./types.js" */

const width = 216;
const height = 80;
const across = 48;
const down = 14;

/** @typedef {{task?: SprintTask, from: Slot[], column: number, x: number, y: number, height: number}} Slot a task, or a lane for an edge that passes by */

/** @param {SprintTask[]} tasks */
function layOut(tasks) {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  /** @type {Map<string, Slot>} */
  const slots = new Map();
  /** @type {{from: string, to: string, stacked: boolean, through: Slot[]}[]} */
  const edges = [];

  /** @param {SprintTask} task @returns {Slot} */
  const place = (task) => {
    const known = slots.get(task.id);
    if (known) return known;
    /** @type {Slot} */
    const slot = { task, from: [], column: 0, x: 0, y: 0, height };
    slots.set(task.id, slot);
    const sources = [...new Set([...(task.dependencies ?? []), ...(task.stackedOn ?? [])])].flatMap((id) => byId.get(id) ?? []);
    slot.column = Math.max(-1, ...sources.map((source) => place(source).column)) + 1;
    for (const source of sources) {
      const through = [place(source)];
      // Behind a task, an edge would seem to join it.
      for (let column = through[0].column + 1; column < slot.column; column++) {
        const key = `${source.id} ${column}`;
        const lane = slots.get(key) ?? { from: through.slice(-1), column, x: 0, y: 0, height: 2 };
        slots.set(key, lane);
        through.push(lane);
      }
      slot.from.push(...through.slice(-1));
      edges.push({ from: source.id, to: task.id, stacked: !task.dependencies?.includes(source.id), through: [...through, slot] });
    }
    return slot;
  };
  tasks.forEach(place);

  const all = [...slots.values()];
  /** @param {Slot} slot */
  const pull = ({ from }) => from.reduce((sum, source) => sum + middle(source), 0) / (from.length || 1);
  const columns = Math.max(...all.map(({ column }) => column)) + 1;
  for (let column = 0; column < columns; column++) {
    let free = 0;
    for (const slot of all.filter((slot) => slot.column === column).sort((a, b) => pull(a) - pull(b))) {
      slot.x = column * (width + across);
      slot.y = Math.max(free, pull(slot) - slot.height / 2);
      free = slot.y + slot.height + down;
    }
  }
  return { all, edges, size: { width: columns * (width + across) - across, height: Math.max(...all.map((slot) => slot.y + slot.height)) } };
}

/** @param {Slot} slot */
const middle = (slot) => slot.y + slot.height / 2;

/** An edge, with its arrowhead. @param {Slot[]} through */
function pathOf([first, ...rest]) {
  const curves = rest.map((slot, i) => {
    const bend = slot.x - across / 2;
    return `C${bend} ${middle(rest[i - 1] ?? first)} ${bend - 6} ${middle(slot)} ${slot.x - 7} ${middle(slot)}${slot.task ? "h6m-4 -4l4 4l-4 4" : `h${width + 7}`}`;
  });
  return `M${first.x + width} ${middle(first)}${curves.join("")}`;
}

/** @param {{projectId: string, tasks: SprintTask[]}} props */
export function Graph({ projectId, tasks }) {
  const [pointed, point] = useState("");
  const { all, edges, size } = layOut(tasks);
  if (edges.length === 0) return null;
  const legend = [["solid", "Needs it to pass"], ...(edges.some(({ stacked }) => stacked) ? [["dashed", "Follows it in a shared file"]] : [])];
  return html`<${Panel} title="Dependencies" tools=${html`<${Legend} entries=${legend} />`}>
    <div class="sp-canvas"><div class="sp-graph" style=${{ width: `${size.width}px`, height: `${size.height}px` }}>
      <svg ...${size} aria-hidden="true">
        ${edges.map(({ from, to, stacked, through }) => html`
          <path d=${pathOf(through)} data-edge="${from} ${to}" class="${stacked ? "dashed" : ""} ${pointed === from || pointed === to ? "lit" : ""}" />`)}
      </svg>
      ${all.map(({ task, x, y }) => task && html`<a key=${task.id} class="sp-node ${toneOf(task)}" href=${link(projectId, "tasks", task.id)} title=${task.title}
        style=${{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
        onPointerEnter=${() => point(task.id)} onPointerLeave=${() => point("")} onFocus=${() => point(task.id)} onBlur=${() => point("")}>
        <strong class="clamp"><span class="mono muted">${task.id}</span> ${task.title}</strong>
        <${StandingBadge} of=${task} />
      </a>`)}
    </div></div>
  <//>`;
}
