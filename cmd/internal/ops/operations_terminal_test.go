package ops

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/git-deckent/git-deckent/state"
)

func terminalOperations() []operation {
	return []operation{
		{name: "Complete", allowed: userAlone, do: with(Complete, CompleteTasks)},
		{name: "FindTaskIDs", allowed: userAlone, do: func(w *world, c *Caller) error { return only(FindTaskIDs(w.ctx, c, []string{w.task})) }},
		{name: "FollowTask", allowed: userAlone, given: (*world).finished, do: followUntilCleaned},
		{name: "AdviseOnConflicts", allowed: userAlone, do: with(AdviseOnConflicts, []Conflict{{A: "001-001", B: "main", WithTarget: true}})},
		{name: "GetAgentChoices", allowed: userAlone, do: plain(GetAgentChoices)},
		{name: "WantsColor", allowed: userAlone, do: with(WantsColor, true)},
		{name: "GetPager", allowed: userAlone, do: plain(GetPager)},
		{name: "GetGitConfig", allowed: userAlone, do: plain(GetGitConfig)},
		{name: "ListPlugins", allowed: userAlone, do: plain(ListPlugins)},
		{name: "InstallPlugin", allowed: userAlone, given: (*world).pluginWritten, do: func(w *world, c *Caller) error {
			return only(InstallPlugin(w.ctx, c, filepath.Join(w.Dir, "greet")))
		}},
		{name: "RemovePlugin", allowed: userAlone, given: (*world).pluginInstalled, do: with(RemovePlugin, "greet")},
		{name: "GetTmuxRecord", allowed: userAlone, do: plain(GetTmuxRecord)},
		{name: "NoteTmuxOpened", allowed: userAlone, do: func(w *world, c *Caller) error { return NoteTmuxOpened(w.ctx, c) }},
		{name: "WithTmuxLock", allowed: userAlone, do: func(w *world, c *Caller) error { return WithTmuxLock(w.ctx, c, func() error { return nil }) }},
		{name: "GetRunning", allowed: userAlone, do: plain(GetRunning)},
		{name: "RequireUser", allowed: userAlone, do: func(w *world, c *Caller) error { return RequireUser(w.ctx, c, "attach") }},
		{name: "DeleteWaste", allowed: userAlone, do: func(w *world, c *Caller) error { return DeleteWaste(w.ctx, c) }},
		{name: "Supervise", allowed: userAlone, takesProcess: true, do: func(w *world, c *Caller) error { return Supervise(w.ctx, c, "none") }},
		{name: "ConductSprint", allowed: userAlone, takesProcess: true, do: func(w *world, c *Caller) error { return ConductSprint(w.ctx, c, "sprint-999") }},
		{name: "EnterSandbox", allowed: userAlone, takesProcess: true, do: func(w *world, c *Caller) error { return only(EnterSandbox(w.ctx, c, nil, nil)) }},
		{name: "Reside", allowed: userAlone, takesProcess: true, do: func(w *world, c *Caller) error { return only(Reside(w.ctx, c, "protocol", nil)) }},
		{name: "TryEscapes", allowed: userAlone, takesProcess: true, do: func(w *world, c *Caller) error { return only(TryEscapes(w.ctx, c, "", "")) }},
		{name: "Confine", allowed: userAlone, takesProcess: true, do: func(w *world, c *Caller) error { return Confine(w.ctx, c, nil, []string{"false"}) }},
	}
}

func workerOperations() []operation {
	return []operation{
		{name: "ClaimTask", allowed: userAlone, given: (*world).queued, do: onTaskWith(ClaimTask, "me")},
		{name: "RecordHeartbeat", allowed: userAlone, given: (*world).claimed, do: asWorker(RecordHeartbeat, state.Heartbeat{Status: state.AgentExecuting})},
		{name: "RecordPlan", allowed: userAlone, given: (*world).claimed, do: asWorker(RecordPlan, state.TaskPlan{})},
		{name: "RecordResult", allowed: userAlone, given: (*world).claimed, do: asWorker(RecordResult, state.Report{SelfAssessment: state.VerdictDone})},
		{name: "LockFiles", allowed: userAlone, given: (*world).claimed, do: func(w *world, c *Caller) error {
			return only(LockFiles(w.ctx, c, w.task, []string{filepath.Join(w.Dir, "NOTES.md")}, nil))
		}},
		{name: "UnlockFiles", allowed: userAlone, given: (*world).claimed, do: onTaskWith(UnlockFiles, []string(nil))},
	}
}

// asWorker adapts an operation by which a worker records something.
func asWorker[Value any](do func(context.Context, *Caller, string, Value) (state.TaskID, Value, error), value Value) func(*world, *Caller) error {
	return func(w *world, c *Caller) error {
		_, _, err := do(w.ctx, c, w.task, value)
		return err
	}
}

func followUntilCleaned(w *world, c *Caller) error {
	var cleaning error
	err := FollowTask(w.ctx, c, w.task, ignore, func(*Task) { cleaning = only(CleanTask(w.ctx, w.user, w.task, true)) })
	return errors.Join(err, cleaning)
}

func (w *world) claimed() {
	w.queued()
	w.must(ClaimTask(w.ctx, w.user, w.task, ""))
}

func (w *world) pluginWritten() {
	w.Write("greet/manifest.json", `{"name": "greet", "version": "1.0.0", "description": "Greets", "hooks": {"beforeSprint": "true"}}`)
}

func (w *world) pluginInstalled() {
	w.pluginWritten()
	w.must(InstallPlugin(w.ctx, w.user, filepath.Join(w.Dir, "greet")))
}
