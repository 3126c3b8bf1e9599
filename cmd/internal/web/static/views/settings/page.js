// Every setting with its source. The harmless ones can be changed.
import { post, submit, unlessOffline, useAction, useResource } from "../../lib/api.js";
import { useFilter } from "../../lib/filter.js";
import { visible } from "../../lib/format.js";
import { Empty, ErrorNote, Loading, PageHeader, Panel } from "../../lib/parts.js";
import { html, useId, useRef, useState } from "../../lib/view.js";
import { describe, mainGroups } from "./keys.js";

/** @typedef {{key: string, value: unknown, source: string, editable: boolean}} Setting */

const ownFile = ".deckent/config.json";

/** @param {unknown} value */
const textOf = (value) => (Array.isArray(value) ? (value.length ? JSON.stringify(value) : "") : String(value ?? ""));

/** @param {{projectId: string, setting: Setting}} props */
function Row({ projectId, setting: { key, value, source, editable } }) {
  const [, meaning, choices] = describe(key);
  const { busy, error, run, clear } = useAction();
  const [edit, setEdit] = useState(/** @type {string | undefined} */ (undefined));
  const [saved, setSaved] = useState(false);
  const field = useRef(/** @type {HTMLElement | null} */ (null));
  const id = useId();
  const current = textOf(value);
  const dirty = edit !== undefined && edit !== current;
  // The environment would override whatever was saved.
  const pinned = source.startsWith("DECKENT_");

  /** @param {string | null} next null removes the key */
  const save = (next) => run(async () => {
    await post("/api/config", projectId, { [key]: next });
    setEdit(undefined);
    setSaved(true);
    field.current?.focus();
  });
  const control = {
    id, ref: field, class: "input", value: edit ?? current, "aria-invalid": Boolean(error),
    onInput(/** @type {{target: HTMLInputElement}} */ { target }) {
      setEdit(target.value);
      setSaved(false);
      clear();
    },
  };

  // The hint that comes with a wrong value is about editing files, so it is left out.
  return html`<li data-key=${key}><form class="sp-setting" onSubmit=${submit(() => dirty && save(edit.trim() || null))}>
    <div>
      <label class="mono" for=${id}>${key}</label>${meaning && html`<small>${meaning}</small>`}
      ${editable && pinned && html`<small>Unset ${source} to change it here</small>`}
    </div>
    <div class="row">
      ${!editable || pinned
        ? html`<output id=${id} class=${current ? "mono" : "muted"}>${visible(current) || "Not set"}</output>`
        : choices
          ? html`<select ...${control}>${!current && html`<option value="">Not set</option>`}${choices.map((choice) => html`<option value=${choice}>${choice}</option>`)}</select>`
          : html`<input ...${control} placeholder="Not set" autocomplete="off" spellcheck=${false} />`}
      ${dirty && html`<button class="button primary" aria-disabled=${busy}>Save</button>`}
      ${!dirty && editable && source === ownFile && html`<button type="button" class="button quiet" aria-label="Reset ${key}" onClick=${() => save(null)}>Reset</button>`}
    </div>
    <div class="row end">
      <small class="added" role="status">${saved && "Saved"}</small>
      <span class="badge ${source === "default" ? "" : "accent"}" title="Where the value comes from">${source}</span>
    </div>
    <${ErrorNote} error=${error?.code === "invalid" ? { message: error.message } : error} />
  </form></li>`;
}

/** @param {{projectId: string}} props */
export function SettingsPage({ projectId }) {
  /** @type {import("../../lib/api.js").Resource<Setting[]>} */
  const { data, error } = useResource("/api/settings", projectId);
  const { field, matches, filtering } = useFilter("Filter the settings");
  const shown = data?.filter(({ key, value, source }) => matches(`${key} ${describe(key).join(" ")} ${textOf(value)} ${source}`)) ?? [];
  const groups = [...new Set([...mainGroups, ...shown.map(({ key }) => describe(key)[0])])]
    .map((title) => ({ title, settings: shown.filter(({ key }) => describe(key)[0] === title) }))
    .filter(({ settings }) => settings.length);
  const folded = groups.filter(({ title }) => !mainGroups.includes(title));
  const hasExecutors = data?.some(({ key }) => key.startsWith("executors."));
  const mode = data?.find(({ key }) => key === "mode")?.value;
  /** @param {Setting[]} settings */
  const rows = (settings) => html`<ul class="list">${settings.map((setting) => html`<${Row} key=${setting.key} projectId=${projectId} setting=${setting} />`)}</ul>`;

  return html`<div class="page sp-settings">
    <${PageHeader} title="Settings" detail=${html`<span>
      Changes go to <code>${ownFile}</code>, and do not reach a sprint that has started.
      Commands, paths and guards are changed in a terminal, with <code>git deckent config set</code>.
    </span>`}>${data && field}<//>
    ${data ? html`<${ErrorNote} error=${unlessOffline(error)} />` : html`<${Loading} error=${error} />`}
    ${data && shown.length === 0 && html`<${Empty} icon="sliders" title="No setting matches" />`}
    ${groups.map(({ title, settings }) => mainGroups.includes(title) && html`<${Panel} key=${title} title=${title}>${rows(settings)}<//>`)}
    ${folded.length > 0 && html`<${Panel} title=${hasExecutors ? "Modes, agents and executors" : "Modes and agents"}>
      ${folded.map(({ title, settings }) => html`<details key=${title} class="sp-fold" open=${filtering}>
        <summary>${title} ${title === `Mode: ${mode}` && html`<span class="badge good">In use</span>`}</summary>${rows(settings)}
      </details>`)}
    <//>`}
  </div>`;
}
