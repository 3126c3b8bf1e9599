// Comments are kept by the server. A draft is kept by the browser until it is added.
import { post, useResource } from "../../lib/api.js";
import { useMemo, useRef } from "../../lib/view.js";
import { useStored } from "./stored.js";

/** @import { Comment, File, Shown } from "./types.js" */
/** @typedef {ReturnType<typeof useComments>} Comments */
/** @typedef {Shown & {line: number, text: string}} Draft it has the diff on which it was begun, and line 0 for the whole file */

/** @param {string} projectId @param {string} taskId @param {boolean} [wanted] while it is false, the last list stays */
export function useComments(projectId, taskId, wanted = true) {
  const route = `/api/tasks/${encodeURIComponent(taskId)}/comments`;
  /** @type {import("../../lib/api.js").Resource<Comment[]>} */
  const { data } = useResource(wanted ? route : null, projectId);
  const last = useRef(/** @type {Comment[]} */ ([]));
  last.current = data ?? last.current;
  const all = last.current;
  const byPath = useMemo(() => {
    /** @type {Map<string, Comment[]>} */
    const groups = new Map();
    for (const comment of all) groups.set(comment.path, [...(groups.get(comment.path) ?? []), comment]);
    return groups;
  }, [all]);

  const [stored, store] = useStored("comments");
  const prefix = `${projectId} ${taskId} `;
  /** @type {Draft[]} */
  const drafts = [...stored].filter(([key]) => key.startsWith(prefix)).map(([, draft]) => JSON.parse(draft));
  const toFocus = useRef("");

  return {
    all,
    unsent: all.filter((comment) => !comment.sentAt && !comment.fixed),
    byPath,
    drafts,
    /** @param {Comment} comment */
    remove: (comment) => post(`${route}/${comment.id}/remove`, projectId),
    /** @param {string} path @param {number} line */
    draft(path, line) {
      const key = `${prefix}${line} ${path}`;
      const draft = drafts.find((draft) => draft.file.path === path && draft.line === line);
      return {
        text: draft?.text,
        /** @param {Shown} shown */
        open(shown, opening = "") {
          toFocus.current = key;
          store(key, JSON.stringify(draft ?? { ...shown, line, text: opening }));
        },
        /** True once after open, so that a draft that scrolls back into sight takes no focus. */
        takeFocus() {
          if (toFocus.current !== key) return false;
          toFocus.current = "";
          return true;
        },
        /** Hands the focus to the editor that replaces this one, if one does so at once. */
        passFocus() {
          toFocus.current = key;
          queueMicrotask(() => this.takeFocus());
        },
        write: (/** @type {string} */ text) => store(key, JSON.stringify({ ...draft, text })),
        drop: () => store(key),
        add: () => post(route, projectId, { path, line, text: draft?.text, base: draft?.base, tree: draft?.tree }),
      };
    },
  };
}

/**
 * The drafts whose diff the review no longer has.
 * @param {Comments} comments
 * @param {File[]} files
 */
export const draftsLeftBehind = ({ drafts }, files) => drafts.filter((draft) => !files.some(({ id }) => id === draft.file.id));

/**
 * The files to draw. A diff stands still under a draft, even if its file has changed or gone, so that the draft stays on its line.
 * @param {File[]} files
 * @param {Draft[]} leftBehind
 * @returns {File[]}
 */
export function withHeldDiffs(files, leftBehind) {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const { file, base, tree } of leftBehind) byPath.set(file.path, { ...file, held: { base, tree } });
  return [...byPath.values()];
}
