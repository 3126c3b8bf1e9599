package httpapi

import (
	"net/http"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// Routes lists all that the API answers. None takes a command or a folder to run in.
func Routes() []Route {
	const created, accepted = http.StatusCreated, http.StatusAccepted
	return []Route{
		stream("/api/changes", "The id of each project whose records change", streamChanges).everywhere(),
		get("/api/overview", "What waits in every project, from the records alone", getOverview).everywhere(),
		get("/api/projects", "The projects", listProjects).everywhere(),
		post("/api/projects", "Put a repository on the list", addProject).everywhere().answering(created),
		get("/api/projects/{project}", "One project", getProject).everywhere(),
		post("/api/projects/{project}/remove", "Take a project off the list", removeProject).everywhere(),

		get("/api/dashboard", "How many tasks are in each state", countTasks),
		get("/api/agents", "The agent programs", listAgents),
		get("/api/tasks", "The tasks that are not cleaned, or all", listTasks).taking("all"),
		post("/api/tasks", "Make a TODO task", createTask).everywhere().taking("projectId").answering(created),
		get("/api/tasks/{task}", "A task, with its runs and requests", getTask),
		post("/api/tasks/{task}/run", "Start a waiting task", runTask),
		post("/api/tasks/{task}/stop", "Cancel a task", change(ops.Stop)),
		post("/api/tasks/{task}/retry", "Make a separate TODO task from the same prompt", change(ops.Retry)),
		post("/api/tasks/{task}/merge-ready", "Mark a task as ready to merge", change(ops.MarkReady)),
		post("/api/tasks/{task}/done", "Mark a task as done", change(ops.MarkDone)),
		post("/api/tasks/{task}/verify", "Run the checks again", change(ops.Verify)),
		post("/api/tasks/{task}/reply", "Continue the agent with a text, the unsent comments, or both", replyToTask),
		post("/api/tasks/{task}/human-input", "Approve, reject or answer a request", respond).approving(),
		post("/api/tasks/{task}/clean-worktree", "Remove a task's worktree and branch", cleanTask),
		post("/api/tasks/{task}/restore", "Undo a clean", change(ops.Restore)),
		stream("/api/runs/{run}/events", "A run's events: replayed, then live", streamRun),

		get("/api/tasks/{task}/review", "A task's work, or what is new since the last look", getReview).taking("since"),
		post("/api/tasks/{task}/seen", "Mark the work as looked at, if it still has that tree", markSeen),
		get("/api/tasks/{task}/diff", "One file's diff", getDiff).taking("base", "tree", "path", "oldPath", "context"),
		get("/api/tasks/{task}/comments", "The review comments", listComments),
		post("/api/tasks/{task}/comments", "Comment on a line", addComment).answering(created),
		post("/api/tasks/{task}/comments/{comment}/remove", "Forget a comment", removeComment),
		get("/api/tasks/{task}/compare", "A task beside its rivals", compareRivals),
		get("/api/conflicts", "The conflicts that are predicted", listConflicts),

		get("/api/directives", "The text of DIRECTIVES.md", getDirectives),
		post("/api/set-directives", "Replace DIRECTIVES.md", setDirectives),
		post("/api/plan", "Plan the directives, and start nothing", plan),
		post("/api/start", "Start a sprint, as a job", start).answering(accepted),
		get("/api/job/{job}", "How far a job has got", getJob),
		get("/api/status", "Where the latest sprint stands", getStatus),
		stream("/api/events", "Where the latest sprint stands, now and after each change", streamStatus),
		get("/api/sprints", "The sprints, newest first", listSprints),
		get("/api/sprints/{sprint}", "A sprint, or the latest, with its runs", getSprint),
		post("/api/sprints/{sprint}/confirm", "Confirm a draft plan", confirmSprint),
		post("/api/sprints/{sprint}/pause", "Start no more workers", pauseSprint),
		post("/api/sprints/{sprint}/resume", "Go on with a paused sprint", resumeSprint),
		post("/api/sprints/{sprint}/checkpoint", "Approve or reject a checkpoint", decideCheckpoint).approving(),
		get("/api/worker/{worker}/log", "A task's record and output", getWorkerLog),
		post("/api/kill/{worker}", "Cancel a task", killWorker),

		get("/api/sprint", "The latest sprint's log", getSprintLog),
		get("/api/history", "Every sprint's log, oldest first", getHistory),
		get("/api/memory", "The text of MEMORY.md", getMemory),
		get("/api/debt", "The text of DEBT.md, and its rows", getDebt),
		get("/api/doctor", "The health checks", getDoctor),
		get("/api/config", "The resolved configuration, without secrets", getConfig),
		post("/api/config", "Change harmless settings", setConfig),
		get("/api/settings", "Each setting, its source, and whether it can be changed from here", listSettings),
		get("/api/openapi.json", "This document", getOpenAPI).everywhere(),
	}
}
