// Comments are kept by the server. A draft is kept by the browser until it is added.
import { post, useResource } from "../../lib/api.js";
import { useLayoutEffect, useMemo, useRef } from "../../lib/view.js";
import { useStored } from "./stored.js";

/** @import { Comment, Review, Shown } from "./types.js" */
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
        /** A draft that is there already stays as it is. @param {Shown} shown @param {string} text */
        begin: (shown, text) => store(key, JSON.stringify(draft ?? { ...shown, line, text })),
        /** @param {Shown} shown */
        open(shown, opening = "") {
          toFocus.current = key;
          this.begin(shown, opening);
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
 * An earlier release kept a draft's text and line, but no diff. Each such draft is put on its file's diff, once that is shown.
 * @param {string} projectId @param {Review} review @param {Comments} comments
 */
export function useDraftsOfEarlierRelease(projectId, review, comments) {
  const [stored, store] = useStored("drafts");
  useLayoutEffect(() => {
    const { task, files, base, tree } = review;
    for (const [key, text] of stored) {
      const [place, line] = key.split("\0");
      const file = files.find(({ path }) => place === `${projectId} ${task.id} ${path}`);
      if (!file) continue;
      const draft = comments.draft(file.path, Number(line));
      if (draft.text !== undefined) continue;
      draft.begin({ file, base, tree }, text);
      store(key);
    }
  }, [review]);
}
