// The server words its hints for a terminal. Where the page has a control for a command or a flag, the hint names that instead.
// Only the names of commands and flags are matched. A release keeps those, whereas its sentences may be reworded.
import { decode, link } from "./links.js";
import { html } from "./view.js";

/** @typedef {[label: string, place: string]} Place a control's label, and the address of its page below the task's or the project's */

/** The commands that name one task, each with the flags that it is given. @type {Record<string, Place>} */
const onTask = {
  "clean": ["Clean worktree", ""],
  "clean --discard": ["Discard and clean", ""],
  "comment": ["Comments", "/review?tab=comments"],
  "compare": ["Compare attempts", "/compare"],
  "kill": ["Stop", ""],
  "land": ["Land", "/review"],
  "land --again": ["Land all of it again", "/review"],
  "land --only-new": ["Land only what is new", "/review"],
  "logs": ["Activity", ""],
  "logs -f": ["Activity", ""],
  "reply": ["Send reply", ""],
  "restore": ["Restore", ""],
  "retry --run": ["Retry task", ""],
  "review": ["Review", "/review"],
  "review --since-last": ["Since last look", "/review?since=last"],
  "review --unread": ["Since last look", "/review?since=last"],
  "spawn": ["Start", ""],
  "update": ["Update", "/review"],
  "update --keep-target": ["Keep the target's side", "/review"],
  "update --keep-task": ["Keep the task's side", "/review"],
  "update --resolve": ["Update and resolve", "/review"],
  "update --undo": ["Undo the update", "/review"],
  "verify": ["Run checks", ""],
  "wait": ["Activity", ""],
};

/** The commands that name a sprint, several tasks or nothing. @type {Record<string, Place>} */
const onProject = {
  "checkpoint": ["Sprint", "/sprint"],
  "checkpoint approve": ["Approve", "/sprint"],
  "config": ["Settings", "/settings"],
  "history": ["History", "/history"],
  "land": ["Land", "/review"],
  "land --resolve": ["Resolve the clashes", "/review"],
  "list": ["Tasks", ""],
  "list --all": ["Tasks", ""],
  "plan": ["Plan", "/sprint/directives"],
  "plan --confirm": ["Confirm the plan", "/sprint"],
  "plan --draft": ["Plan as a draft", "/sprint/directives"],
  "plan --dry-run": ["Plan", "/sprint/directives"],
  "review": ["Review", "/review"],
  "review --unread": ["Review", "/review"],
  "run": ["New task", "/new"],
  "start": ["Start the sprint", "/sprint"],
  "start --abandon": ["Abandon", "/sprint"],
  "start --resume": ["Resume", "/sprint"],
  "status": ["Sprint", "/sprint"],
};

/** The flags that a hint names by themselves. @type {Record<string, string>} */
const flags = {
  "--branch NAME": "Branch",
  "--force": "Land it anyway",
  "--here": "Current workspace",
  "--mode structured": "Nobody: the tasks as written",
  "--squash": "One commit for each task",
  "'land --squash'": "One commit for each task",
  "--with-changes": "Include my uncommitted changes",
  "-m": "Commit message",
};

/** A landing's plan offers these, so a command that has one leads to the same control as without it. */
const landingOptions = ["--except", "--squash", "--branch", "-m"];

/** A quoted command with the verb before it, or else a flag. A flag inside a command that stays is left alone. */
const mention = new RegExp(`((?:\\b(?:[Tt]ype|[Rr]un) )?'git [^']*'|(?<!\\S)(?:${Object.keys(flags).join("|")})(?![\\w-]))`);

const projectInAddress = () => decode(/^#\/p\/([^/?]+)/.exec(location.hash)?.[1] ?? "");

/**
 * The control that does what a command does. It has an address unless it is on the page that is open.
 * @param {string} command such as "git deckent verify 001-002" @param {string} [projectId]
 * @returns {{label: string, href?: string} | undefined}
 */
export function controlFor(command, projectId = projectInAddress()) {
  const [, verb, rest = ""] = /^git deckent ([a-z-]+(?: [a-z]+(?= |$))?)( [^|&]*)?$/.exec(command) ?? [];
  const words = rest.split(" ");
  const name = [verb, ...words.filter((word) => word.startsWith("-") && !landingOptions.includes(word))].join(" ");
  const tasks = words.filter((word) => /^\d+-\d+$/.test(word));
  const sprint = words.find((word) => /^sprint-\d+$/.test(word));
  const isOneTask = tasks.length === 1 && !sprint;
  const found = (isOneTask ? onTask : onProject)[name];
  if (!Array.isArray(found)) return undefined;
  const [label, place] = found;
  const owner = isOneTask ? ["tasks", tasks[0]] : sprint ? ["sprints", sprint] : [];
  const href = link(projectId, ...owner) + place;
  return projectId && href !== location.hash ? { label, href } : { label };
}

/** @param {string} text a part that `mention` has matched @param {string} [projectId] */
function reword(text, projectId) {
  if (Object.hasOwn(flags, text)) return `“${flags[text]}”`;
  const [verb, commands] = text.split("'");
  const controls = commands.split(" && ").map((command) => controlFor(command, projectId));
  if (controls.includes(undefined)) return text;
  const use = verb && (/^[A-Z]/.test(verb) ? "Use " : "use ");
  const names = controls.map((control) => (control?.href ? html`<a href=${control.href}>${control.label}</a>` : `“${control?.label}”`));
  return [use, ...names.flatMap((name, i) => (i ? [", then ", name] : [name]))];
}

/**
 * A hint, a warning or a piece of advice from the server. The hint of a "forbidden" error stays as it is, since only a terminal will do.
 * @param {{text: string, projectId?: string, code?: string}} props projectId is needed only outside that project's pages
 */
export function Hint({ text, projectId, code }) {
  if (code === "forbidden") return text;
  return text.split(mention).map((part, i) => (i % 2 ? reword(part, projectId) : part));
}
