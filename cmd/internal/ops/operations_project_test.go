package ops

import (
	"encoding/json"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

func sprintOperations() []operation {
	start := StartOptions{Force: true}
	approvingAll := start
	approvingAll.AutoApprove = true
	paused := func(permissions state.Permissions) func(*world) {
		return func(w *world) { w.sprintPausedWith(permissions) }
	}
	resume := func(unattended bool) func(*world, *Caller) error {
		return func(w *world, c *Caller) error { return only(ResumeSprint(w.ctx, c, "", unattended)) }
	}
	return []operation{
		{name: "InspectDirectives", allowed: everyone, do: plain(InspectDirectives)},
		{name: "GetLeftOut", allowed: everyone, do: plain(GetLeftOut)},
		{name: "ReportHistory", allowed: everyone, do: plain(ReportHistory)},
		{name: "WriteDirectives", allowed: allButReaders, given: nothing, do: with(WriteDirectives, "## Task 1: Other\n")},
		{name: "Plan", allowed: allButReaders, given: nothing, do: with(Plan, PlanOptions{})},
		{name: "Plan from a file", allowed: userAlone, given: nothing, do: func(w *world, c *Caller) error {
			return only(Plan(w.ctx, c, PlanOptions{File: filepath.Join(w.Dir, "DIRECTIVES.md")}))
		}},
		{name: "ConfirmPlan", allowed: allButReaders, given: (*world).drafted, do: with(ConfirmPlan, "")},
		{name: "StartSprint", allowed: allButReaders, given: nothing, do: with(StartSprint, start)},
		{name: "StartSprint approving all", allowed: withToken, given: nothing, do: with(StartSprint, approvingAll)},
		{name: "StartJob", allowed: allButReaders, given: nothing, do: func(w *world, c *Caller) error {
			_, work, err := StartJob(w.ctx, c, start)
			if err == nil {
				work(w.ctx)
			}
			return err
		}},
		{name: "PauseSprint", allowed: allButReaders, given: (*world).sprintRunning, do: func(w *world, c *Caller) error { return PauseSprint(w.ctx, c, "") }},
		{name: "ResumeSprint", allowed: allButReaders, given: paused(state.Permissions{}), do: resume(false)},
		{name: "ResumeSprint that approves all", allowed: withToken, given: paused(state.Permissions{AutoApprove: true}), do: resume(false)},
		// The rest is tried by the scripts in unattended, which have a sandbox.
		{name: "ResumeSprint unattended", allowed: withToken, takesProcess: true, given: paused(state.Permissions{}), do: resume(true)},
		{name: "ResumeInsteadOfPlan", allowed: allButReaders, given: (*world).plannedAfterAFailedStep, do: func(w *world, c *Caller) error {
			return only(ResumeInsteadOfPlan(w.ctx, c, "sprint-001", "sprint-002", false))
		}},
		{
			name: "ResumeInsteadOfPlan that was replaced", allowed: allButReaders, given: (*world).plannedAfterAFailedStep, ends: errcode.Refused,
			do: func(w *world, c *Caller) error {
				return only(ResumeInsteadOfPlan(w.ctx, c, "sprint-001", "sprint-003", false))
			},
		},
		{name: "AbandonSprint", allowed: allButReaders, given: (*world).sprintRunning, do: with(AbandonSprint, "")},
		{name: "DecideCheckpoint", allowed: tokenOrAgent, given: (*world).atCheckpoint, do: func(w *world, c *Caller) error {
			return only(DecideCheckpoint(w.ctx, c, "", state.Checkpoint{Phase: "plan"}, true))
		}},
		{name: "TidySprint", allowed: allButReaders, do: with(TidySprint, TidyOptions{})},
	}
}

func (w *world) plannedAfterAFailedStep() {
	w.must(StartSprint(w.ctx, w.user, StartOptions{Force: true}))
	w.must(nil, FollowSprint(w.ctx, w.user, "sprint-001", func(*Status) {}))
	w.must(w.user.runner().Store.EditSprint("sprint-001", func(s *state.Sprint) { s.Failures = []string{"decay failed"} }))
	w.must(Plan(w.ctx, w.user, PlanOptions{}))
}

func projectOperations() []operation {
	notes := Doc{Path: "NOTES.md", AutoSections: []string{"Active Debt"}}
	return []operation{
		{name: "Init", allowed: allButReaders, given: nothing, do: with(Init, InitOptions{Name: "shop"})},
		{name: "Init with a command", allowed: userAlone, given: nothing, do: with(Init, InitOptions{Setup: []string{"true"}})},
		{name: "Sync", allowed: allButReaders, given: nothing, do: plain(Sync)},
		{name: "Repair", allowed: userAlone, do: plain(Repair)},
		{name: "Trust", allowed: userAlone, do: with(Trust, true)},
		{name: "ChooseToken", allowed: userAlone, do: plain(ChooseToken)},
		{name: "NewPool", allowed: userAlone, do: func(w *world, c *Caller) error { return only(NewPool(w.ctx, c, Options{}, nil)) }},
		{name: "SetSetting", allowed: userAlone, given: nothing, do: func(w *world, c *Caller) error { return only(SetSetting(w.ctx, c, "checks.test", "true")) }},
		{name: "SetHarmless", allowed: allButReaders, given: nothing, do: with(SetHarmless, map[string]json.RawMessage{"mode": []byte(`"economic"`)})},
		{name: "ArchiveDebts", allowed: userAlone, do: plain(ArchiveDebts)},
		{name: "AddDoc", allowed: allButReaders, given: nothing, do: with(AddDoc, notes)},
		{name: "ChangeDoc", allowed: allButReaders, given: (*world).managingNotes, do: with(ChangeDoc, notes)},
		{name: "RemoveDoc", allowed: allButReaders, given: (*world).managingNotes, do: with(RemoveDoc, notes)},
		{name: "RewriteDocs", allowed: allButReaders, given: (*world).managingNotes, do: plain(RewriteDocs)},
		{name: "AddProject", allowed: allButAgents, given: nothing, do: func(w *world, c *Caller) error { return only(AddProject(w.ctx, c, "", w.Dir)) }},
		{name: "RemoveProject", allowed: allButAgents, given: (*world).listed, do: func(w *world, c *Caller) error { return only(RemoveProject(w.ctx, c, w.Dir)) }},
	}
}
