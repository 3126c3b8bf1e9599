// What the page says about each setting. The server alone decides which may be changed, and to what.

const planners = ["auto", "ai", "structured"];

/** @type {Record<string, [group: string, meaning: string, choices?: string[]]>} */
const keys = {
  projectName: ["General", "The name shown for the project"],
  language: ["General", "The language of the command line", ["en", "tr"]],
  agent: ["General", "The agent that runs tasks; auto takes the first one installed"],
  executor: ["General", "Where workers and checks run, if not on this machine"],
  target: ["General", "Where tasks land, if not on the current branch"],
  task_timeout: ["General", "The time limit of a run, such as 30m"],
  scope: ["General", "Whether an edit outside a task's scope is debt or a failure"],
  approvals: ["General", "How much is approved in advance: standard or strict"],
  approval_timeout: ["General", "How long a request waits before it is rejected; 0s is for ever"],
  resolve_conflicts: ["General", "Whether a sprint's agents resolve its conflicts"],
  unattended: ["General", "Whether tasks run in the sandbox, and wait for nobody"],
  "forge.kind": ["General", "What hosts the pull requests; auto goes by the remote, and none only pushes", ["auto", "github", "gitea", "forgejo", "none"]],
  mode: ["Sprints", "A preset of workers and models; a plan with other models must be made again", ["performance", "balanced", "economic", "api"]],
  max_workers: ["Sprints", "Workers at once, in place of the mode's"],
  brain_planning: ["Sprints", "Who plans, in place of the mode's choice", planners],
  max_fix_retries: ["Sprints", "Fix attempts after a failed verdict"],
  human_checkpoints: ["Sprints", "Where a sprint waits for you: plan, fix, evaluate"],
  token_budget: ["Sprints", "Tokens that a sprint, or a single run, may use; 0 is no limit"],
  hook_timeout: ["Sprints", "The time limit of a plugin's hook"],
  check_timeout: ["Checks", "The time limit of a check"],
  check_retries: ["Checks", "Further tries of a failing check"],
  max_parallel_checks: ["Checks", "Check runs at once"],
  coverage_report: ["Checks", "The coverage file that a check writes"],
  coverage_threshold: ["Checks", "The percentage below which a task leaves debt"],
  test_edits: ["Checks", "What follows when work passes only with its own changes to tests: warn, enforce or off"],
  test_paths: ["Checks", "More files that judge the work"],
  prove_tests: ["Checks", "Whether a task's tests are also tried without its change"],
  reviewer: ["Checks", "The agent that reads passing work"],
  "worktree.root": ["Worktrees", "The folder for tasks' checkouts"],
  "worktree.setup": ["Worktrees", "Commands that prepare a checkout"],
  "worktree.teardown": ["Worktrees", "Commands that run before a checkout is cleaned"],
  "worktree.pool": ["Worktrees", "Spare checkouts to keep"],
  "worktree.cache": ["Worktrees", "Ignored folders that are kept from one run of the checks to the next"],
  "sandbox.writable": ["Worktrees", "More folders that a sandboxed worker may write to"],
  "sandbox.hosts": ["Worktrees", "More hosts that an unattended task may reach"],
  "sandbox.variables": ["Worktrees", "Secret variables that an unattended task gets all the same"],
  api_token: ["Access", "The token of the HTTP API"],
  notify: ["Access", "The command that delivers notifications"],
  mcp_auto_approve: ["Access", "Whether MCP clients may ask for automatic approval"],
};

/** @type {Record<string, [meaning: string, choices?: string[]]>} */
const modeKeys = {
  max_workers: ["Workers at once"],
  brain_model: ["The model that plans"],
  default_model: ["The model of a task that names none"],
  haiku_allowed: ["Whether tasks may use the smallest tier", ["true", "false"]],
  budget_per_sprint: ["US dollars; 0 is no limit"],
  requires: ["An environment variable that must be set"],
  brain_planning: ["Who plans", planners],
};

/** @type {Record<string, string>} */
const executorKeys = {
  kind: "kubernetes, or container for docker or podman",
  image: "Has git, the agent and the project's toolchain",
  secrets: "The Kubernetes Secrets, or your own variables, that only the worker gets",
  cpu: "Cores for each container, such as 2 or 500m",
  memory: "Memory for each container, such as 4Gi",
  keep: "How long a container lives at most",
  history: "Whether the baseline's history is sent too",
  include: "Whether the files that .worktreeinclude names are sent too",
  context: "The context of kubectl, if not the current one",
  namespace: "The namespace, if not the context's",
  template: "A file with the pod's template",
  program: "docker or podman, if not the first one installed",
  options: "More options for its run command",
};

export const mainGroups = [...new Set(Object.values(keys).map(([group]) => group))];

/** @param {string} key @returns {[group: string, meaning?: string, choices?: string[]]} */
export function describe(key) {
  const [table, name, rest] = key.split(".");
  if (table === "checks") return ["Checks", "A command that must pass"];
  if (table === "modes") return [`Mode: ${name}`, ...(modeKeys[rest] ?? [])];
  if (table === "agents") return [`Agent: ${name}`];
  if (table === "executors") return [`Executor: ${name}`, executorKeys[rest]];
  return keys[key] ?? ["General"];
}
