import { useResource } from "./lib/api.js";
import { changed, watchChanges } from "./lib/changes.js";
import { guardButtons } from "./lib/guard/guard.js";
import { Empty, ErrorNote, Loading } from "./lib/parts.js";
import { Signal, useSignal } from "./lib/signal.js";
import { watchToken } from "./lib/token.js";
import { html, render, useEffect, useErrorBoundary, useState } from "./lib/view.js";
import { useWholeId } from "./lib/whole-id.js";
import { match } from "./routes.js";
import { Frame } from "./views/frame.js";
import { useExamined } from "./views/tasks/examined.js";

/** @import { ProjectOverview } from "./lib/project-types.js" */

watchToken();
watchChanges();
guardButtons();

const hash = new Signal(location.hash);
addEventListener("hashchange", () => hash.set(location.hash));

/** @param {{route: ReturnType<typeof match>, projects: ProjectOverview[]}} props */
function View({ route, projects }) {
  const [loaded, setLoaded] = useState(/** @type {{Page?: Function, error?: Error}} */ ({}));
  const [crash] = useErrorBoundary((error) => console.error(error));
  useEffect(() => {
    route.load?.().then(
      (Page) => setLoaded({ Page }),
      (error) => setLoaded({ error }),
    );
  }, []);
  // A browser remembers that a module failed to load, until the page is loaded again.
  useEffect(() => loaded.error && changed.subscribe((id) => id || location.reload()), [loaded.error]);
  const id = useWholeId(route.params);

  const { projectId } = route.params;
  if (!route.load || (projectId && !projects.some((project) => project.id === projectId))) {
    return html`<div class="page narrow">
      <${Empty} icon="folder" title="There is nothing at this address">
        <p>The link may be mistyped, or its project may have been removed from the list.</p>
        <a class="button" href="#/projects">See the projects</a>
      <//>
    </div>`;
  }
  if (id.isShort) return html`<${Loading} error=${id.error} />`;
  if (crash) return html`<${ErrorNote} error=${{ message: `this view could not be shown: ${crash}`, hint: "reload the page" }} />`;
  return loaded.Page ? html`<${loaded.Page} ...${route.params} projects=${projects} />` : html`<${Loading} error=${loaded.error} />`;
}

function App() {
  const route = match(useSignal(hash));
  /** @type {import("./lib/api.js").Resource<ProjectOverview[]>} */
  const { data, error } = useResource("/api/overview");
  const { projectId } = route.params;
  const examined = useExamined(data, !projectId);
  // A project's own views ask git themselves.
  const projects = projectId ? data : examined;
  return html`<${Frame} path=${route.path} projectId=${projectId} projects=${examined}>
    ${projects ? html`<${View} key=${route.path} route=${route} projects=${projects} />` : html`<${Loading} error=${error} />`}
  <//>`;
}

render(html`<${App} />`, document.body);
