//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func TestACrashShowsItsErrorAndAsksForNoChecks(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "[checks]\ntest = 'true'\n")
	s.nextWork("echo 'panic: out of <b>memory</b>' >&2; exit 3", "half.txt", "half\n")
	s.deckentNoGo("run", "Crash")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(".note.bad", "exit status 3", "panic: out of <b>memory</b>")
	p.waitFor(verdictPanel, "No checks ran, because the worker failed.")
	assert.NotContains(t, p.text("main"), "[checks]")
	assert.NotContains(t, p.text("main"), "Review and land")
	p.screenshot("task-crashed")

	s.nextWork("")
	s.deckentNoGo("run", "Do nothing")
	p.visit(s.board() + "/tasks/000-002")
	p.waitFor(verdictPanel, "No checks ran, because nothing has changed.")
}

func TestAFinishedTaskShowsItsSummaryAndLeadsToItsReview(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "")
	s.nextWork("echo 'I raised the limit to <b>5</b>.'", "limit.txt", "5\n")
	s.deckent("run", "Raise the limit")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(panel("The agent's summary"), "I raised the limit to <b>5</b>.")
	p.waitFor(verdictPanel, "they are set under [checks]")
	assert.Empty(t, p.detail("Model"), "a command has no model")
	p.screenshot("task-summary")
	p.click("a", "Review and land")
	p.waitFor(fileCard("limit.txt"))
}

func TestACleanedTaskSaysWhatIsGone(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", ".gitignore", "*.local\n")
	s.nextWork("", "kept.txt", "work\n", "plan.local", "ignored\n")
	s.deckent("run", "Make a plan")
	worktree := s.repo.At(s.deckent("path", "0-1"))
	s.deckent("clean", "0-1", "--discard")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(".remains", "A restore brings it back as it was.")

	s.deckent("clean", "--purge")
	p.waitFor(".remains", "Its trash was purged", "Gone for good", "plan.local")
	assert.NotContains(t, p.text("main"), "as it was")
	p.screenshot("task-purged")
	p.click("button", "Restore")
	p.waitState(state.Review)
	assert.Equal(t, "work\n", worktree.Read("kept.txt"))
	assert.NoFileExists(t, filepath.Join(worktree.Dir, "plan.local"))

	s.deckent("clean", "0-1", "--discard", "--purge")
	for ref := range strings.FieldsSeq(s.repo.Git("for-each-ref", "--format=%(refname)", "refs/deckent/")) {
		s.repo.Git("update-ref", "-d", ref)
	}
	s.repo.Git("prune", "--expire=now")
	p.lookElsewhere()
	p.waitFor(".remains", "it cannot be restored")
	p.waitGone("button", "Restore")
	refusal, err := s.command("restore", "0-1").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(refusal), "git no longer has the work")
	assert.Equal(t, state.Cleaned, p.shownTask().State)
}

func TestAnAgentThatWasStoppedInSetUpGetsItsPrompt(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, `[worktree]
setup = ['test -e "$HOME/ready" || sleep 600']
`)
	s.nextWork("", "limit.txt", "5\n")
	s.deckent("run", "--detach", "Raise the limit")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(activityStep, "Set-up")
	p.click("button", "Stop")
	p.waitFor(activityStep, "Stopped")

	// The first reply is half written, left, sent, and stopped in set-up too.
	p.fill("[name=text]", "Make it five")
	p.lookElsewhere()
	p.waitTyped("[name=text]", "Make it five")
	p.click("button", "Send reply")
	p.waitFor(activityStep, "You replied", "Make it five")
	p.waitFor(activityStep, "Set-up")
	p.click("button", "Stop")
	p.waitFor(activityStep, "before its agent got your reply", "“Send reply”")
	p.waitTyped("[name=text]", "")

	home := s.repo.At(s.home)
	home.Write("ready", "")
	p.fill("[name=text]", "Go on")
	p.click("button", "Send reply")
	p.waitState(state.Review)
	assert.Regexp(t, "(?s)^Raise the limit.*Go on.*Make it five", home.Read("prompt"))

	require.NoError(t, os.Remove(filepath.Join(s.home, "prompt")))
	s.deckent("reply", "0-1", "Thank you")
	assert.Equal(t, "Thank you", home.Read("prompt"), "it has had its prompt")
}

func TestALostRunDoesNotBlameItsWorktree(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.deckent("run", "--detach", "--", "sleep", "600")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(activityStep, "Started")
	require.NoError(t, syscall.Kill(p.shownTask().Runs[0].Supervisor.PID, syscall.SIGKILL))
	p.waitStanding("failed", "the run was lost: its supervisor died")
	p.waitFor(activityStep+":last-child", "Failed")
	assert.NotContains(t, strings.ToLower(p.text("main")), "worktree failed")
}
