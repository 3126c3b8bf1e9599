// The list of repositories.
import { post, submit, useAction } from "../../lib/api.js";
import { Dialog } from "../../lib/dialog.js";
import { plural } from "../../lib/format.js";
import { Icon } from "../../lib/icons.js";
import { link } from "../../lib/links.js";
import { Empty, ErrorNote, PageHeader, Panel } from "../../lib/parts.js";
import { html, useState } from "../../lib/view.js";
import { StartedElsewhere, useItemKeys } from "./shared.js";

/** @import { ProjectOverview } from "../../lib/project-types.js" */

/** @param {{project: ProjectOverview, onClose: () => void}} props */
function Removal({ project, onClose }) {
  const { busy, error, run } = useAction();
  const remove = () => run(() => post(`/api/projects/${project.id}/remove`).then(onClose));
  return html`<${Dialog} title="Remove ${project.name} from the list?" onClose=${onClose} closeLabel="Keep" onSubmit=${remove}
    button=${html`<button class="button danger" aria-disabled=${busy}>Remove project</button>`}>
    <p class="muted">The repository, its tasks and their worktrees stay as they are. Add it again to see them here.</p>
    <${ErrorNote} error=${error} />
  <//>`;
}

/** @param {{project: ProjectOverview}} props */
function Project({ project }) {
  const [removing, setRemoving] = useState(false);
  const needs = project.needs.length;
  const working = project.tasks.filter(({ standing }) => standing === "working").length;
  return html`<li class="need">
    <span class="mark ${project.problem ? "bad" : "accent"}"><${Icon} name="folder" /></span>
    <div class="row">
      <div class="need-title">
        <a class="item" href=${link(project.id)}>${project.name}</a>
        <div class="meta"><span class="mono">${project.path}</span><span>${plural(project.tasks.length, "task")}</span></div>
        ${project.problem && html`<p class="removed prose">${project.problem}</p>`}
        <${StartedElsewhere} project=${project} />
      </div>
      ${needs > 0 && html`<span class="badge warn">${needs} for you</span>`}
      ${working > 0 && html`<span class="badge accent live">${working} working</span>`}
      ${project.current
        ? html`<span class="badge" title="The server was started here">Current</span>`
        : html`<button class="button small quiet" aria-label="Remove ${project.name}" onClick=${() => setRemoving(true)}>Remove</button>`}
      ${removing && html`<${Removal} project=${project} onClose=${() => setRemoving(false)} />`}
    </div>
  </li>`;
}

function AddProject() {
  const { busy, error, run } = useAction();
  const [added, setAdded] = useState(/** @type {import("../../lib/project-types.js").Project | null} */ (null));
  const add = submit(({ name, path }, form) => run(async () => {
    setAdded(null);
    setAdded(await post("/api/projects", undefined, { name: name.trim(), path: path.trim() }));
    form.reset();
  }));
  return html`<${Panel} title="Add a project">
    <form class="stack padded" onSubmit=${add}>
      <div class="fields">
        <label class="field">Path<input class="input" name="path" required spellcheck=${false} autocapitalize="off" placeholder="/path/to/repository" />
          <small>The absolute path of a git working tree.</small></label>
        <label class="field">Name<input class="input" name="name" autocomplete="off" /><small>Optional. By default, its projectName.</small></label>
      </div>
      <${ErrorNote} error=${error} />
      <div class="row"><button class="button primary" aria-disabled=${busy}><${Icon} name="plus" />Add project</button></div>
      ${added && html`<p class="note good" role="status">${added.name} is on the list, at ${added.path}</p>`}
    </form>
  <//>`;
}

/** @param {{projects: ProjectOverview[]}} props */
export function Projects({ projects }) {
  useItemKeys();
  return html`<div class="page narrow">
    <${PageHeader} title="Projects" detail="The repositories in which agents may work." />
    ${projects.length
      ? html`<ul class="card flush list">${projects.map((project) => html`<${Project} key=${project.id} project=${project} />`)}</ul>`
      : html`<${Empty} icon="folder" title="No projects yet"><p>Add a repository below, or type <code>git deckent project add</code> in one.</p><//>`}
    <${AddProject} />
  </div>`;
}
