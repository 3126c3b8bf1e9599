package ops

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// passedTask has one file of work, which passed its checks and has not landed.
func passedTask() taskFacts {
	record := &state.Task{
		ID: "000-001", State: state.Review, Verdict: state.VerdictDone, Verified: true, Target: "main", Path: "/worktree", Baseline: "abc",
		Brief: state.Brief{Description: "Do it"}, Runs: []state.Run{{Attempt: 1}}, Evidence: &state.Evidence{},
	}
	view := runner.Recorded(record)
	view.Size.Files = 1
	view.Unread = true
	return taskFacts{finding: finding{View: view, askedGit: true}}
}

func fail(task *taskFacts) {
	task.Verdict = state.VerdictNoGo
	task.Evidence.Reasons = []string{"check test failed"}
}

func read(task *taskFacts) {
	task.Unread = false
	task.Lineage.Seen.Snapshot = "abc"
}

func ask(task *taskFacts, kind state.RequestKind) {
	task.State = state.AwaitingInput
	task.Requests = []state.Request{{ID: "000-001-r1", Status: state.RequestPending}}
	task.Requests[0].Kind = kind
}

// said gives a task's standing with its reason, and its commands without "git deckent".
func said(facts taskFacts) (task *Task, row, next string) {
	facts.Normalize()
	task = NewCaller(Terminal, "", Options{}).taskFrom(facts)
	var commands []string
	for _, step := range task.Next {
		commands = append(commands, strings.TrimPrefix(step.Command, "git deckent "))
	}
	return task, strings.TrimSuffix(string(task.Standing)+": "+task.Why, ": "), strings.Join(commands, ", ")
}

func TestWhatIsSaidOfATask(t *testing.T) {
	for _, test := range []struct {
		name   string
		change func(*taskFacts)
		// row is the standing and its reason, and next has the commands without "git deckent".
		row, actions, next string
		needs              NeedKind
	}{
		{"passed", func(*taskFacts) {}, "passed", "reply verify land ready done retry clean", "review 000-001, land 000-001", NeedReview},
		{"read", read, "passed", "reply verify land ready done retry clean", "land 000-001", ""},
		{"changed since it was read", func(f *taskFacts) { read(f); f.Unread = true }, "passed", "reply verify land ready done retry clean", "review 000-001 --unread, land 000-001", NeedReview},
		{"failed and read", func(f *taskFacts) { read(f); fail(f) }, "failed: check test failed", "reply verify ready done retry clean", "logs 000-001", NeedFailure},
		{"uncommitted", func(f *taskFacts) { f.Dirty = true }, "passed", "reply verify land ready done retry discard", "review 000-001, land 000-001", NeedReview},
		{"no checks", func(f *taskFacts) { f.Verified = false }, "passed: unverified: no check ran", "reply verify land ready done retry clean", "review 000-001, land 000-001", NeedReview},
		{"marked ready", func(f *taskFacts) { f.State = state.MergeReady }, "passed: marked ready", "reply verify land done retry clean", "review 000-001, land 000-001", ""},
		{"edited", func(f *taskFacts) { f.Edited = true }, "needs you: it has changed since its verdict", "reply verify land ready done retry clean", "review 000-001, verify 000-001", NeedReview},
		{"stale", func(f *taskFacts) { f.StaleOn = []state.TaskID{"000-002"} }, "needs you: it is built on 000-002, which has changed since", "reply verify land ready done retry clean", "review 000-001, update 000-001", NeedReview},
		{"conflicting", func(f *taskFacts) { f.conflicts = true }, "passed: it conflicts with main", "reply verify ready done retry clean", "review 000-001, update 000-001 --resolve", NeedReview},
		{"unresolved", func(f *taskFacts) { f.unresolved = true }, "needs you: it has unresolved conflicts", "reply verify ready done retry clean", "review 000-001", NeedReview},
		{"lost its target", func(f *taskFacts) { f.lostTarget = true; f.newTarget = "trunk" }, "needs you: its target, the branch main, is gone", "reply verify ready done retry clean", "review 000-001, update 000-001 --target trunk", NeedReview},
		{"deleted", func(f *taskFacts) { f.Broken = "gone"; f.lostFolder = true }, "needs you: its worktree was deleted", "done retry clean", "clean 000-001", NeedFailure},
		{"stacked", func(f *taskFacts) { f.landsWith = []state.TaskID{"000-002"} }, "passed", "reply verify ready done retry clean", "review 000-001, land 000-002 000-001", NeedReview},
		{"on a failed task", func(f *taskFacts) { f.heldBack = true }, "passed: it is built on work that cannot land", "reply verify ready done retry clean", "review 000-001", NeedReview},
		{"in the user's checkout", func(f *taskFacts) { f.Here = true }, "passed", "reply verify ready done retry clean", "review 000-001", NeedReview},
		{"untrusted", func(f *taskFacts) { f.untrusted = true }, "passed", "ready done retry clean", "review 000-001, trust", NeedReview},
		{"seen by a worker", func(f *taskFacts) { f.insideRun = true }, "passed", "reply verify ready done retry", "review 000-001", NeedReview},
		{"failed", fail, "failed: check test failed", "reply verify ready done retry clean", "review 000-001", NeedFailure},
		{"failed and retried", func(f *taskFacts) { fail(f); f.retried = true }, "failed: check test failed", "reply verify ready done retry clean", "review 000-001", ""},
		{"failed with no work", func(f *taskFacts) { fail(f); f.Size.Files = 0 }, "failed: check test failed", "reply verify done retry clean", "logs 000-001", NeedFailure},
		{"landed", func(f *taskFacts) { f.State = state.Done; f.Landed = true; f.Dirty = true; f.Edited = true }, "landed", "reply verify retry clean", "clean", ""},
		{"reverted", func(f *taskFacts) { f.State = state.Done; f.Landed = true; f.undone = true }, "landed: main has since undone some or all of it", "reply verify retry clean", "clean", ""},
		{"reverted, with more work", func(f *taskFacts) { f.undone = true }, "passed: main has undone some of what it landed before", "reply verify ready done retry clean", "review 000-001, land 000-001 --only-new, land 000-001 --again", NeedReview},
		{"marked done", func(f *taskFacts) { f.State = state.Done }, "closed: done, and not on main", "reply verify land retry clean", "clean", ""},
		{"edited, and marked done", func(f *taskFacts) { f.State = state.Done; f.Edited = true }, "closed: done, and not on main", "reply verify land retry clean", "clean", ""},
		{"edited after it landed", func(f *taskFacts) { f.State = state.Done; f.Edited = true; f.Lineage.Landed = []state.LandedWork{{}} }, "needs you: it has changed since its verdict", "reply verify land retry clean", "review 000-001, verify 000-001", NeedReview},
		{"cleaned", func(f *taskFacts) { f.State = state.Cleaned }, "closed: cleaned", "retry restore", "", ""},
		{"landed and cleaned", func(f *taskFacts) { f.State = state.Cleaned; f.Landed = true }, "landed: cleaned", "retry restore", "", ""},
		{"broken", func(f *taskFacts) { f.Broken = "gone" }, "needs you: its worktree cannot be read", "done retry", "doctor --fix", NeedFailure},
		{"stopped", func(f *taskFacts) { f.State = state.Cancelled }, "stopped", "reply verify ready done retry clean", "review 000-001", ""},
		{"running", func(f *taskFacts) { f.State = state.Running }, "working", "stop", "logs -f 000-001", ""},
		{"asking for approval", func(f *taskFacts) { ask(f, state.Approval) }, "needs you: it asks for approval", "approve reject stop", "inbox", NeedRequest},
		{"asking a question", func(f *taskFacts) { ask(f, state.Question) }, "needs you: it asks a question", "answer stop", "inbox", NeedRequest},
		{"not started", func(f *taskFacts) { f.State = state.Todo }, "waiting: not started", "run stop", "spawn 000-001", ""},
		{"blocked", func(f *taskFacts) { f.State = state.Todo; f.blockedBy = []state.TaskID{"000-002"} }, "waiting: waits for 000-002", "stop", "", ""},
		{"blocked for good", func(f *taskFacts) {
			f.State = state.Todo
			f.blockedBy = []state.TaskID{"000-002"}
			f.failedBlocker = "000-002"
		}, "waiting: blocked by 000-002, which did not pass", "stop", "", ""},
		{"a draft", func(f *taskFacts) { f.State = state.Draft }, "waiting: a draft", "stop", "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			facts := passedTask()
			test.change(&facts)
			task, row, next := said(facts)
			assert.Equal(t, test.row, row)
			assert.Equal(t, "["+test.actions+"]", fmt.Sprint(task.Actions))
			assert.Equal(t, test.next, next)
			assert.Equal(t, test.needs, task.Needs)
		})
	}
}

func TestACallerIsOfferedOnlyWhatItMayDo(t *testing.T) {
	ownCommand := passedTask()
	ownCommand.Command = []string{"sh"}
	asking := passedTask()
	ask(&asking, state.Approval)
	for role, want := range map[Role][3]string{
		Terminal:      {"[reply verify land ready done retry clean]", "[reply verify land ready done retry clean]", "[approve reject stop]"},
		HTTPWithToken: {"[reply verify land ready done retry clean]", "[verify land ready done retry clean]", "[approve reject stop]"},
		HTTP:          {"[reply verify ready done retry clean]", "[verify ready done retry clean]", "[stop]"},
		HTTPReader:    {"[]", "[]", "[]"},
		MCP:           {"[reply]", "[]", "[stop]"},
	} {
		for i, facts := range []taskFacts{passedTask(), ownCommand, asking} {
			assert.Equal(t, want[i], fmt.Sprint(NewCaller(role, "", Options{}).taskFrom(facts).Actions), "role %d, task %d", role, i)
		}
	}
}

func TestOnlyAPendingCheckpointOfASprintThatGoesOnIsWaiting(t *testing.T) {
	for _, test := range []struct {
		sprint     state.SprintStatus
		checkpoint state.CheckpointStatus
		waiting    bool
	}{
		{state.SprintActive, state.CheckpointPending, true},
		{state.SprintPaused, state.CheckpointPending, true},
		{state.SprintActive, state.CheckpointApproved, false},
		{state.SprintPaused, state.CheckpointRejected, false},
		{state.SprintComplete, state.CheckpointPending, false}, // it was abandoned
	} {
		sprint := &state.Sprint{Status: test.sprint, Checkpoints: []state.Checkpoint{{Phase: "plan", Status: test.checkpoint}}}
		assert.Equal(t, test.waiting, waitingCheckpoint(sprint) != nil, "%+v", test)
	}
	assert.Nil(t, waitingCheckpoint(nil))
}
