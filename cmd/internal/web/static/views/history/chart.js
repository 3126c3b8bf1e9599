// Charts of one value or stack for each sprint. Lengths across are percentages,
// so a chart fits any width and its text keeps its size.
import { html } from "../../lib/view.js";
import { stepFor } from "../sprint/shared.js";

const top = 8;
const bottom = 158;

/**
 * @typedef {object} Point
 * @property {string} label under the axis
 * @property {string} text what it says in words
 * @property {[tone: string, value: number][]} values stacked from the bottom; none if it was not measured
 */

/** @param {{title: string, points: Point[], steps: number[], format: (value: number) => string, max?: number, line?: boolean}} props */
export function Chart({ title, points, steps, format, max, line }) {
  const totals = points.map(({ values }) => values.reduce((sum, [, value]) => sum + value, 0));
  const highest = max ?? Math.max(1, ...totals);
  const step = stepFor(highest, 4, steps);
  const parts = Math.ceil(highest / step);
  const slot = 100 / points.length;
  const thickness = Math.min(slot * 0.62, 9);
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - top) * value) / (parts * step);
  /** @param {number} i */
  const x = (i, shift = 0) => `${(i + 0.5) * slot + shift}%`;
  const measured = points.map(({ values }) => values.length > 0);

  /** @param {Point} point @param {number} i */
  const marks = ({ values }, i) => {
    let sum = 0;
    return values.map(([tone, value]) => {
      sum += value;
      if (line) return html`<circle class=${tone} cx=${x(i)} cy=${y(sum)} r="3.5" />`;
      return value > 0 && html`<rect class="bar ${tone}" x=${x(i, -thickness / 2)} width="${thickness}%" y=${y(sum)} height=${Math.max(bottom - y(value) - 1, 1)} rx="2" />`;
    });
  };

  return html`<div class="sp-chart"><svg width="100%" height="182" role="img" aria-label="${title}. The table below has the numbers.">
    ${Array.from({ length: parts + 1 }, (_, i) => html`
      <line class="grid" x1="0" x2="100%" y1=${y(i * step)} y2=${y(i * step)} />
      <text x="-8" y=${y(i * step) + 4} text-anchor="end">${format(i * step)}</text>`)}
    ${line && points.map((_, i) => measured[i - 1] && measured[i] && html`<line class="trend" x1=${x(i - 1)} y1=${y(totals[i - 1])} x2=${x(i)} y2=${y(totals[i])} />`)}
    ${points.map((point, i) => html`<g>
      <title>${point.text}</title>
      <rect class="slot" x=${x(i, -slot / 2)} width="${slot}%" y=${top} height=${bottom - top} />
      ${marks(point, i)}
      ${(points.length - 1 - i) % Math.ceil(points.length / 10) === 0 && html`<text x=${x(i)} y=${bottom + 18} text-anchor="middle">${point.label}</text>`}
    </g>`)}
  </svg></div>`;
}
