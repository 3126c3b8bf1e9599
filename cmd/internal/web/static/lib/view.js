import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { Component, Fragment, h, render } from "../vendor/preact.js";
export * from "../vendor/hooks.js";

/** @typedef {import("../vendor/preact.js").ComponentChildren} Children */

/** Builds elements from a template. Whatever is put into one stays text. */
export const html = /** @type {(strings: TemplateStringsArray, ...values: unknown[]) => Children} */ (htm.bind(h));
