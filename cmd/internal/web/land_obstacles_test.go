//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// waitForObstacle waits for the reason, and sees that it stands in place of the button.
func (p *page) waitForObstacle(texts ...string) {
	p.t.Helper()
	p.waitFor(landing+".land-obstacle", texts...)
	assert.NotContains(p.t, p.texts(landing+"button"), "Land…")
}

func TestAConflictStandsInPlaceOfTheButtonUntilTheAgentResolvesIt(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "greeting", "hello\n")
	s.runCoder("Shout", "greeting", "HELLO\n")
	s.repo.Commit("Be polite", "greeting", "hello, please\n")
	p := s.openLanding("000-001")
	p.waitForObstacle("000-001 conflicts with main in greeting")
	p.screenshot("land-conflict")

	s.nextWork("", "greeting", "HELLO, PLEASE\n")
	p.click(landing+"button", "Update and resolve")
	p.waitFor(landing, "was asked to resolve the conflicts in greeting")
	s.deckent("wait", "000-001")
	p.waitFor(fileCard("greeting"), "HELLO, PLEASE")
	p.reloadPage() // or the review would ask to be read again first
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-001", "unverified")
	assert.Equal(t, "HELLO, PLEASE\n", s.repo.Read("greeting"))
}

func TestUpdateItsUndoAndTheChoiceOfASide(t *testing.T) {
	t.Parallel()
	s := newSite(t, "old", "1\n")
	s.work(s.repo, "Tidy", "rm old; touch new")
	worktree := s.deckent("path", "000-001")
	s.repo.Commit("Move on", "other", "new\n")
	p := s.openLanding("000-001")
	p.click(landing+"button", "Update")
	p.waitFor(landing, "000-001 was updated")
	assert.FileExists(t, filepath.Join(worktree, "other"))
	p.reloadPage()
	p.click(landing+"button", "Undo the update")
	p.waitFor(landing, "as it was before its last update")
	assert.NoFileExists(t, filepath.Join(worktree, "other"))
	p.reloadPage()
	p.click(landing+"button", "Redo the update")
	p.waitFor(landing, "as it was before its update was undone")
	assert.FileExists(t, filepath.Join(worktree, "other"))
	p.waitFor(landing+"button", "Undo the update")

	s.repo.Commit("Change the old file", "old", "2\n")
	p.reloadPage()
	p.click(landing+"button", "Update and resolve")
	p.waitForObstacle("unresolved conflicts in old")
	p.screenshot("land-choice")
	p.reloadPage()
	p.click(landing+"button", "Keep the task's side of old")
	p.waitFor(landing, "can land on main")
	assert.NoFileExists(t, filepath.Join(worktree, "old"))
}

func TestFailedAndUndoneWorkLandsOnlyByChoice(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "[checks]\ntests = 'test ! -e bad'\n")
	s.work(s.repo, "Break it", "echo 1 >bad")
	p := s.openLanding("000-001")
	p.waitForObstacle("000-001 has failed", "tests")
	p.click(landing+"button", "Land it anyway…")
	p.waitFor("dialog .land-caution", "failed", "tests")
	p.click("dialog button", "Land anyway")
	p.waitFor(landing, "Landed 000-001")
	assert.Equal(t, "1\n", s.repo.Read("bad"))

	s.repo.Git("revert", "--no-edit", "HEAD")
	p.reloadPage()
	p.waitForObstacle("has since undone")
	p.click(landing+"button", "Land all of it again…")
	p.click("dialog button", "Land it anyway…")
	p.click("dialog button", "Land anyway")
	p.waitFor(landing, "Landed 000-001")
	assert.Equal(t, "1\n", s.repo.Read("bad"))
}

func TestAnEditedCheckoutLeadsToANewBranchAndAHookToAMessage(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a", "1\n")
	s.work(s.repo, "Count on", "echo 2 >a")
	s.repo.Write("a", "mine\n")
	require.NoError(t, os.MkdirAll(filepath.Join(s.repo.Dir, ".git/hooks"), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(s.repo.Dir, ".git/hooks/commit-msg"), []byte("#!/bin/sh\ngrep -q ^fix: \"$1\"\n"), 0o777))
	p := s.openLanding("000-001")
	p.expectErrors("409")
	p.click(landing+"button", "Land…")
	p.waitFor("dialog .land-obstacle", "would overwrite your uncommitted changes", "stash or move those files")
	p.click("dialog button", "Land on a branch…")
	p.fill("dialog [name=branch]", "fix/count")
	p.click("dialog button", "Show the plan")
	p.waitFor("dialog", "the new branch fix/count")
	p.screenshot("land-options")
	p.click("dialog button", "Land on fix/count")
	p.waitFor(landing+".land-obstacle", "was rejected", "“Commit message”")

	p.click(landing+"button", "Give a commit message…")
	p.fill("dialog [name=message]", "fix: count on")
	p.click("dialog button", "Show the plan")
	p.click("dialog button", "Land on fix/count")
	p.waitFor(landing, "Published 000-001 on fix/count")
	assert.NotContains(t, p.text(landing), "git deckent pr", "there is no remote to push to")
	assert.Equal(t, "fix: count on", s.repo.Git("log", "-1", "--format=%s", "fix/count"))
	assert.Equal(t, "mine\n", s.repo.Read("a"))
}

func TestATaskThatNeedsAnotherOrHasLostItsTargetSaysSo(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a", "1\n")
	s.work(s.repo, "First", "touch one")
	s.deckent("run", "--after", "000-001", "--", "touch", "two")
	p := s.openLanding("000-002")
	p.waitForObstacle("built on 000-001, which has not landed")
	assert.NotContains(t, p.text(landing), "git deckent")
	p.click(landing+"a", "Review 000-001")
	p.waitFor(landing, "000-001 can land on main")

	s.repo.Git("branch", "-m", "trunk")
	p.reloadPage()
	p.waitForObstacle("000-001, the branch main, is gone")
	p.click(landing+"button", "Move it to trunk")
	p.waitFor(landing, "000-001 can land on trunk")
}

func TestWithoutTheTokenOrTrustThePageSaysWhyItCannotLand(t *testing.T) {
	t.Parallel()
	s := prepareSite(t, "deckent.toml", "[checks]\ntests = 'true'\n")
	s.work(s.repo, "One", "touch one")
	s.env = slices.DeleteFunc(s.env, func(entry string) bool { return entry == "DECKENT_TRUST=1" })
	s.start()
	p := s.openLanding("000-001")
	p.waitFor(landing, "accept this project's commands", "git deckent trust")
	assert.Empty(t, p.texts(landing+"button"))

	eval[bool](p, "localStorage.clear(), true")
	p.reloadPage()
	p.waitFor(landing, "git deckent web")
	assert.Empty(t, p.texts(landing+"button"))
}
