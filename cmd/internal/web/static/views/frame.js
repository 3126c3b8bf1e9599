// The navigation around every view.
import { chooseProject, chosenProject } from "../lib/chosen-project.js";
import { Dialog } from "../lib/dialog.js";
import { Icon } from "../lib/icons.js";
import { useKeys } from "../lib/keys.js";
import { link } from "../lib/links.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../lib/view.js";
import { Messages } from "./messages.js";
import { needsOf, useAttention } from "./tasks/needs.js";

/** @import { IconName } from "../lib/icons.js" */
/** @import { ProjectOverview } from "../lib/project-types.js" */

/** A project's views. Each is reached with "g" and its key. @type {[step: string, label: string, icon: IconName, key: string][]} */
const sections = [
  ["", "Tasks", "board", "t"],
  ["sprint", "Sprint", "flag", "s"],
  ["history", "History", "chart", "h"],
  ["memory", "Memory", "book", "m"],
  ["debt", "Debt", "alert", "d"],
  ["settings", "Settings", "sliders", ","],
];

const shortcuts = [
  ["g i", "What needs you"],
  ["g p", "Projects"],
  ...sections.map(([, label, , key]) => [`g ${key}`, label]),
  ["n", "New task"],
  ["/", "Filter the board"],
  ["j k", "Next and previous item"],
  ["Ctrl Enter", "Send a form"],
  ["?", "This list"],
];

const themeKey = "agentdeck.theme";
document.documentElement.dataset.theme = localStorage.getItem(themeKey) ?? "";

function ThemeButton() {
  const [theme, setTheme] = useState(document.documentElement.dataset.theme);
  const cycle = () => {
    const next = theme === "dark" ? "light" : theme === "light" ? "" : "dark";
    localStorage.setItem(themeKey, next);
    document.documentElement.dataset.theme = next;
    setTheme(next);
  };
  return html`<button class="button quiet" data-harmless onClick=${cycle}><${Icon} name="theme" /><span>Theme: ${theme || "system"}</span></button>`;
}

/** @param {{onClose: () => void}} props */
function Shortcuts({ onClose }) {
  return html`<${Dialog} title="Keyboard shortcuts" onClose=${onClose}>
    <dl class="keys">
      ${shortcuts.map(([keys, meaning]) => html`<dt class="row">${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${meaning}</dd>`)}
    </dl>
  <//>`;
}

/** @param {string} hash */
const go = (hash) => () => location.assign(hash);

/** @param {{path: string, projectId?: string, projects?: ProjectOverview[], children: import("../lib/view.js").Children}} props */
export function Frame({ path, projectId, projects: loaded, children }) {
  const projects = loaded ?? [];
  const needs = useMemo(() => loaded && needsOf(loaded), [loaded]);
  useAttention(needs);
  const [help, setHelp] = useState(false);
  const main = useRef(/** @type {HTMLElement | null} */ (null));

  if (projectId && projects.some(({ id }) => id === projectId)) chooseProject(projectId);
  const project = chosenProject(projects);
  const [, first = "", , third = ""] = path.split("/");
  const section = projectId && ({ tasks: "", new: "", review: "", sprints: "sprint" }[third] ?? third);

  useKeys({
    "?": () => setHelp(true),
    "g i": go("#/"),
    "g p": go("#/projects"),
    ...(project && { n: go(link(project.id, "new")) }),
    ...(project && Object.fromEntries(sections.map(([step, , , key]) => [`g ${key}`, go(link(project.id, step))]))),
  });
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return html`<div class="frame">
    <button class="button skip" onClick=${() => main.current?.focus()}>Skip to the content</button>
    <div class="rail"><header class="sidebar">
      <a class="brand" href="#/"><img src="icon.svg" alt="" width="22" height="22" />AgentDeck Focus</a>
      <nav aria-label="All projects">
        <a href="#/" aria-current=${first === "" ? "page" : null}>
          <${Icon} name="inbox" />Needs you${needs?.length ? html`<span class="count">${needs.length}</span>` : null}
        </a>
        <a href="#/projects" aria-current=${first === "projects" ? "page" : null}><${Icon} name="folder" />Projects</a>
      </nav>
      ${project && html`<nav class="project" aria-label="This project">
        <select class="input" aria-label="Project" value=${project.id}
          onChange=${(/** @type {{target: HTMLSelectElement}} */ { target }) => go(link(target.value, section ?? ""))()}>
          ${projects.map(({ id, name }) => html`<option key=${id} value=${id}>${name}</option>`)}
        </select>
        ${sections.map(([step, label, icon]) => html`
          <a href=${link(project.id, step)} aria-current=${step === section ? "page" : null}><${Icon} name=${icon} />${label}</a>`)}
      </nav>`}
      <footer>
        <${ThemeButton} />
        <button class="button quiet keyboard" onClick=${() => setHelp(true)}><${Icon} name="terminal" /><span>Shortcuts</span></button>
      </footer>
    </header></div>
    <main ref=${main} tabindex="-1">${children}</main>
    <${Messages} projects=${loaded} onDismiss=${() => main.current?.focus({ preventScroll: true })} />
    ${help && html`<${Shortcuts} onClose=${() => setHelp(false)} />`}
  </div>`;
}
