package ops

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

type change = func(*taskFacts)

// publishedTask was read, and has all of its work on the branch topic.
func publishedTask() taskFacts {
	task := passedTask()
	read(&task)
	task.State = state.Done
	task.Published = &state.Published{Branch: "topic"}
	task.Lineage.Landed = []state.LandedWork{{}}
	task.branch = "topic"
	task.hasRemote = true
	return task
}

func withPull(pull state.PullRequest) change {
	pull.Number = 7
	pull.Remote = "origin"
	pull.Base = "main"
	return func(task *taskFacts) { task.PullRequest = new(pull) }
}

func inState(wanted state.State) change { return func(task *taskFacts) { task.State = wanted } }

func withNewWork(task *taskFacts) {
	task.State = state.Review
	task.newWork = true
	task.Unread = true
}

func TestWhatIsSaidOfAPublishedTask(t *testing.T) {
	open := withPull(state.PullRequest{State: state.PullOpen})
	merged := withPull(state.PullRequest{State: state.PullMerged})
	closed := withPull(state.PullRequest{State: state.PullClosed})
	waiting := withPull(state.PullRequest{State: state.PullOpen, Waiting: "the fix has a concern"})
	byRecord := func(f *taskFacts) { f.askedGit = false }
	deleted := func(f *taskFacts) { f.lostBranch = true }
	unpushed := func(f *taskFacts) { f.unpushed = true }
	old := func(f *taskFacts) { f.isOld = true }
	const newer = "its newer work is not published yet"
	const move = "move this one with 'git deckent pr 000-001', and not 'git deckent clean'"
	for _, test := range []struct {
		name      string
		changes   []change
		row, next string
		needs     NeedKind
	}{
		{"on a branch", nil, "published: on branch topic", "pr 000-001", ""},
		{"with no remote", []change{func(f *taskFacts) { f.hasRemote = false }}, "published: on branch topic", "", ""},
		{"by a release", []change{old}, "published: on branch topic", "git fetch", ""},
		{"by a release, with newer work", []change{old, withNewWork}, "passed: " + newer + "; on branch topic", "review 000-001 --unread, land 000-001 --branch task-000-001", NeedReview},
		{"deleted", []change{deleted}, "closed: done, and not on main; its branch topic was deleted", "land 000-001 --branch topic, clean 000-001", ""},
		{"deleted, but pushed", []change{open, deleted}, "published: #7 open; on branch topic", "pr --sync", ""},
		{"pushed", []change{withPull(state.PullRequest{State: state.PullPushed})}, "published: pushed to origin, with no pull request known; on branch topic", "git fetch, pr 000-001", ""},
		{"a draft", []change{withPull(state.PullRequest{State: state.PullOpen, Draft: true, CI: state.CIPending})}, "published: #7 draft; CI pending; on branch topic", "pr --sync", ""},
		{"red", []change{withPull(state.PullRequest{State: state.PullOpen, CI: state.CIFailed, Review: state.ReviewChangesRequested})}, "published: #7 open; CI failed; changes requested; on branch topic", "pr --sync", ""},
		{"green", []change{withPull(state.PullRequest{State: state.PullOpen, CI: state.CIPassed, Review: state.ReviewApproved})}, "published: #7 open; CI passed; approved; on branch topic", "pr --sync", ""},
		{"with strangers' comments", []change{open, func(f *taskFacts) { f.unsent = 2 }}, "published: #7 open; 2 comment(s) not sent to the agent; on branch topic", "pr --sync", ""},
		{"ahead of its remote", []change{open, unpushed}, "published: #7 open; its newest commits are not pushed; on branch topic", "pr 000-001", ""},
		{"conflicting", []change{open, func(f *taskFacts) { f.conflicts = true }}, "published: it conflicts with main; #7 open; on branch topic", "update 000-001 --resolve", ""},
		{"with a colleague's commit", []change{open, func(f *taskFacts) { f.Edited = true }}, "published: #7 open; on branch topic", "pr --sync", ""},
		{"seen by a worker", []change{open, func(f *taskFacts) { f.insideRun = true }}, "published: #7 open; on branch topic", "", ""},
		{"with newer work", []change{withNewWork}, "passed: " + newer + "; on branch topic", "review 000-001 --unread, land 000-001 --branch topic", NeedReview},
		{"edited by hand", []change{open, withNewWork, inState(state.Done), func(f *taskFacts) { f.Edited = true }}, "needs you: it has changed since its verdict; " + newer + "; #7 open; on branch topic", "review 000-001 --unread, verify 000-001", NeedReview},
		{"marked done with newer work", []change{open, withNewWork, inState(state.Done)}, "needs you: " + newer + "; #7 open; on branch topic", "review 000-001 --unread, pr 000-001", NeedReview},
		{"being fixed", []change{waiting, inState(state.Running)}, "working: #7 open; on branch topic", "logs -f 000-001", ""},
		{"fixed", []change{open, withNewWork}, "passed: " + newer + "; #7 open; on branch topic", "review 000-001 --unread, pr 000-001", NeedReview},
		{"a fix that changed nothing", []change{open, inState(state.Review)}, "published: #7 open; on branch topic", "pr --sync", ""},
		{"a fix that failed", []change{open, withNewWork, fail}, "failed: check test failed; " + newer + "; #7 open; on branch topic", "review 000-001 --unread", NeedFailure},
		{"a fix that waits", []change{waiting, withNewWork}, "needs you: the fix has a concern; " + newer + "; #7 open; on branch topic", "review 000-001 --unread, pr 000-001", NeedPull},
		{"closed", []change{closed}, "needs you: #7 closed unmerged; on branch topic", "pr 000-001 --again, clean 000-001", NeedPull},
		{"merged, and not fetched", []change{merged}, "published: #7 merged into main; not on main as last fetched; on branch topic", "git fetch", ""},
		{"merged, by its record", []change{merged, byRecord}, "published: #7 merged into main; on branch topic", "git fetch", ""},
		{"merged on no forge", []change{merged, func(f *taskFacts) { f.PullRequest.Number = 0 }, func(f *taskFacts) { f.Landed = true }}, "landed: merged into main", "clean", ""},
		{"merged into a dead end", []change{withPull(state.PullRequest{State: state.PullMerged, Waiting: move})}, "needs you: " + move + "; #7 merged into main; not on main as last fetched; on branch topic", "pr 000-001", NeedPull},
		{"merged, as git last said", []change{merged, byRecord, func(f *taskFacts) { f.seenMerged = true }}, "landed: #7 merged into main", "clean", ""},
		{"left by its parent", []change{withPull(state.PullRequest{State: state.PullOpen, Waiting: move}), func(f *taskFacts) { f.conflicts = true }}, "needs you: it conflicts with main; " + move + "; #7 open; on branch topic", "pr 000-001", NeedPull},
		{"merged, with newer work", []change{merged, withNewWork}, "needs you: " + newer + "; #7 merged into main; on branch topic", "review 000-001 --unread, pr 000-001", NeedPull},
		{"merged, with newer commits", []change{merged, unpushed}, "needs you: #7 merged into main; its newest commits are not pushed; on branch topic", "pr 000-001", NeedPull},
		{"merged and fetched", []change{merged, func(f *taskFacts) { f.Landed = true }}, "landed: #7 merged into main", "clean", ""},
		{"cleaned", []change{open, inState(state.Cleaned)}, "published: cleaned; #7 open; on branch topic", "", ""},
		{"closed and cleaned", []change{closed, inState(state.Cleaned)}, "closed: cleaned; #7 closed unmerged; on branch topic", "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			facts := publishedTask()
			for _, apply := range test.changes {
				apply(&facts)
			}
			task, row, next := said(facts)
			assert.Equal(t, test.row, row)
			assert.Equal(t, test.next, next)
			assert.Equal(t, test.needs, task.Needs)
			assert.Equal(t, test.name == "deleted", task.Can(ActionLand), "no key or button puts published work on the target")
		})
	}
}
