import { html } from "./view.js";

const paths = {
  inbox: "M2 9h3.5l1 2h3l1-2H14M2 9l1.8-6h8.4L14 9v4H2z",
  folder: "M2 3.5h4l1.5 2H14V13H2z",
  board: "M2.5 2.5h4v11h-4zM9.5 2.5h4v7h-4z",
  flag: "M3.5 14V2.5h9l-2 3 2 3h-9",
  chart: "M2.5 2.5v11h11M6 11V8M9 11V4.5M12 11V7",
  book: "M3 12.5v-9A1.5 1.5 0 0 1 4.5 2H13v9H4.5a1.5 1.5 0 0 0 0 3H13",
  sliders: "M2 5h12M2 11h12M6 3v4M10 9v4",
  plus: "M8 3v10M3 8h10",
  play: "M5 3l8 5-8 5z",
  stop: "M4 4h8v8H4z",
  check: "M3 8.5l3.5 3.5L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  terminal: "M3 4.5L6.5 8 3 11.5M8.5 12H13",
  file: "M3.5 2H9l3.5 3.5V14h-9zM9 2v3.5h3.5",
  message: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  bell: "M2.5 11.5h11L12 9V6.5a4 4 0 0 0-8 0V9zM6.5 14h3",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5.5h5.4M8 8h6M8 10.5h5.4",
  dot: "M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {{name: IconName}} props */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${paths[name]} /></svg>`;
}
