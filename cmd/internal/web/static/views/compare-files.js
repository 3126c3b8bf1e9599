import { visiblePath } from "../lib/format.js";
import { Empty } from "../lib/parts.js";
import { html, useState } from "../lib/view.js";
import { Lines, Path, Status } from "./review/code.js";
import { Diff, guessHeight } from "./review/diff.js";
import { Near, runs } from "./review/near.js";

/** @import { Change, ComparedFile, Comparison } from "./review/types.js" */

/** That name of a renamed file which its card does not have. @param {{row: string, change: Change}} props */
function OtherName({ row, change: { path, oldPath } }) {
  if (!oldPath) return null;
  return html`<span>${oldPath === row ? `renamed to ${visiblePath(path)}` : `renamed from ${visiblePath(oldPath)}`}</span>`;
}

/**
 * Two of the attempts, file by file.
 * @param {{projectId: string, comparison: Comparison, pair?: string}} props pair is from the address: two ids, with a comma between them
 */
export function ComparedFiles({ projectId, comparison: { ranking, files }, pair = "" }) {
  // The choice is by id, since the ranking changes as attempts finish.
  const ids = ranking.map(({ task }) => task.id);
  const [wanted, setWanted] = useState(pair ? pair.split(",") : ids);
  const chosen = [...new Set([...wanted, ...ids])].filter((id) => ids.includes(id)).slice(0, 2);
  const sides = chosen.map((id) => ids.indexOf(id));
  const shown = files.filter(({ changes }) => sides.some((i) => changes[i]));

  /** @param {number} i @param {number} side */
  const picker = (i, side) => {
    /** Choosing the other side's attempt swaps the two. @param {{target: HTMLSelectElement}} event */
    const choose = ({ target: { value } }) => {
      const next = chosen.map((id, n) => (n === side ? value : id === value ? chosen[side] : id));
      setWanted(next);
      history.replaceState(null, "", `${location.hash.split("?")[0]}?pair=${next.join(",")}`);
    };
    return html`<select class="input" aria-label=${side ? "Second attempt" : "First attempt"} value=${ids[i]} onChange=${choose}>
      ${ranking.map(({ rank, task }) => html`<option value=${task.id}>#${rank} · ${task.id}${task.agent && ` · ${task.agent}`}</option>`)}
    </select>`;
  };

  /** @param {ComparedFile} file */
  const height = ({ changes }) => 32 + Math.max(...sides.map((i) => (changes[i] ? guessHeight(changes[i]) : 60)));

  /** @param {ComparedFile} file */
  const card = (file) => {
    const [first, second] = sides.map((i) => file.changes[i]);
    const same = first?.variant === second?.variant;
    /** @param {number} i */
    const column = (i) => {
      const change = file.changes[i];
      const { base, tree } = ranking[i];
      return html`<div key=${ids[i]} data-task=${ids[i]}>
        <p class="cp-side">
          <span class="grow">${same ? sides.map((side) => ids[side]).join(" and ") : ids[i]}</span>
          ${change && html`<${OtherName} row=${file.path} change=${change} /><${Lines} ...${change} /><${Status} status=${change.status} />`}
        </p>
        ${change ? html`<${Diff} source=${{ projectId, taskId: ids[i], base, tree }} file=${change} />` : html`<p class="rv-plain">Left alone.</p>`}
      </div>`;
    };
    const draw = () => html`<div class="cp-sides">${(same ? sides.slice(0, 1) : sides).map(column)}</div>`;
    const outside = sides.some((i) => ranking[i].outOfScope.some((path) => path === file.path || path === file.changes[i]?.path));
    return html`<section class="rv-file" key=${file.path} data-path=${file.path} aria-label=${visiblePath(file.path)}>
      <header>
        <span class="rv-title"><${Path} path=${file.path} /></span>
        ${outside && html`<span class="badge warn">Outside the scope</span>`}
        <span class="badge ${same ? "good" : "accent"}">${same ? "Same in both" : first && second ? "Differs" : `Only in ${ids[sides[first ? 0 : 1]]}`}</span>
      </header>
      <${Near} name=${`${chosen} ${file.path}`} guess=${height(file)} draw=${draw} />
    </section>`;
  };

  return html`<div>
    <div class="rv-toolbar cp-pickers">${sides.map(picker)}</div>
    ${runs(shown, 20).map((run) => html`<${Near} name=${`${chosen} ${run[0].path} run`} draw=${() => run.map(card)}
      guess=${run.reduce((sum, file) => sum + 58 + height(file), 0)} />`)}
    ${shown.length === 0 && html`<${Empty} icon="file" title="Neither attempt has changed anything"><p>Their edits will show here, side by side.</p><//>`}
  </div>`;
}
