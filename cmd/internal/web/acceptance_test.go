//go:build unix

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// startTask fills in the form of a new task, and waits for the task's page.
func (p *page) startTask(board, prompt, where string) {
	p.t.Helper()
	p.visit(board)
	p.click(".page-header a", "New task")
	p.fill("[name=prompt]", prompt)
	p.click("label", where)
	p.click("button", "Create and start")
	p.waitFor("h1", prompt)
}

func (p *page) waitState(want state.State) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(".page-header [data-state=%s]", want))
}

// waitStanding waits for the heading to show a standing, with a reason that contains the texts.
func (p *page) waitStanding(standing string, texts ...string) {
	p.t.Helper()
	p.waitFor(".page-header [data-standing="+quote(standing)+"]", append(texts, standing)...)
}

// comeBack is the user's return from another window, on which the page asks git again.
func (p *page) comeBack() { eval[bool](p, "dispatchEvent(new Event('focus'))") }

// shownTask returns the record of the task whose page is open.
func (p *page) shownTask() (task state.Task) {
	steps := strings.Split(eval[string](p, "location.hash"), "/")
	p.site.get("/api/tasks/"+steps[4]+"?projectId="+steps[2], &task)
	return task
}

// restart stops the server under the page, and starts it again.
func (p *page) restart() {
	p.expectErrors("net::ERR_", "503")
	p.site.stop()
	p.waitFor(".offline")
	p.site.start()
	p.waitGone(".offline")
}

// TestAcceptance goes through a user's first hour, with the real Codex.
func TestAcceptance(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newCodexSite(t, `
		when Take your time
		exec sleep 600
		ask Shall I wait for it?
		when Greet the reader
		exec echo Hello, reader. >>README.md
		say I added a greeting.
		when Write the changelog
		write CHANGELOG.md First release
		when Set up the database
		run touch `+outside+`/approved
		run touch `+outside+`/rejected
		ask Which database?
		run touch `+outside+`/lost`, "README.md", "The server's own project.\n")
	shop := testrepo.New(t, "README.md", "A shop.\n")
	t.Cleanup(func() {
		kill := s.command("kill", "--all")
		kill.Dir = shop.Dir
		_ = kill.Run()
	})

	t.Log("1. The page has its title")
	p := s.browse()
	p.waitFor(".empty", "Nothing needs you")
	assert.Equal(t, "AgentDeck Focus", eval[string](p, "document.title"))

	t.Log("2. A repository is registered by its path")
	p.click("nav a", "Projects")
	p.fill("[name=path]", shop.Dir)
	p.fill("[name=name]", "Shop")
	p.click("button", "Add project")
	p.click("a.item", "Shop")
	p.waitFor(".empty", "No tasks here")
	board := eval[string](p, "location.hash")

	t.Log("3. A task runs, and its activity appears with no reload")
	eval[bool](p, "window.sameDocument = true")
	p.startTask(board, "Take your time", "Isolated worktree")
	p.waitState(state.Running)
	p.waitFor(".step", "sleep 600", "running")
	assert.True(t, eval[bool](p, "window.sameDocument"))

	t.Log("4. It is stopped, and retried as a task of its own")
	p.click("button", "Stop")
	p.waitState(state.Cancelled)
	stopped := p.shownTask()
	p.click("button", "Retry task")
	p.waitState(state.Todo)
	assert.Equal(t, stopped.ID, p.shownTask().RetryOf)

	t.Log("5. A change to a tracked file is there to review")
	p.startTask(board, "Greet the reader", "Current workspace")
	p.waitState(state.Review)
	greeting := eval[string](p, "location.hash")
	assert.Equal(t, "A shop.\nHello, reader.\n", shop.Read("README.md"))
	p.click("a", "Review changes")
	p.waitFor("main", "README.md", "A shop.", "Hello, reader.")

	t.Log("6. Projects, tasks, runs and events outlast the server")
	p.restart()
	p = s.openTab(p.ctx)
	p.visit(board)
	p.waitFor(".task-card", "Take your time", "stopped")
	p.waitFor(".task-card", "Take your time", "waiting not started")
	p.visit(greeting)
	p.waitFor(".step", "I added a greeting.")

	t.Log("7. An isolated task is handed off, and cleaned only once it is not dirty")
	p.startTask(board, "Write the changelog", "Isolated worktree")
	p.waitState(state.Review)
	isolated := p.shownTask()
	baseline := shop.Git("rev-parse", "HEAD")
	shop.Commit("Move on", "later.txt", "Not the task's work.\n")
	p.click("a", "Review changes")
	p.waitFor("main", "CHANGELOG.md", "First release")
	assert.NotContains(t, p.text("main"), "later.txt")
	p.visit(board + "/tasks/" + string(isolated.ID))
	p.waitFor(".facts", baseline[:12])
	p.click("button", "Mark merge ready")
	p.waitState(state.MergeReady)
	p.click("button", "Discard and clean")
	p.waitFor("dialog", "uncommitted")
	p.screenshot("task-discard")
	p.click("dialog button", "Keep")
	p.waitGone("dialog")
	p.waitGone("button", "Clean worktree")
	assert.FileExists(t, filepath.Join(isolated.Path, "CHANGELOG.md"))
	require.NoError(t, os.Remove(filepath.Join(isolated.Path, "CHANGELOG.md")))
	p.comeBack()
	p.click("button", "Clean worktree")
	p.waitState(state.Cleaned)
	assert.NoDirExists(t, isolated.Path)

	t.Log("8. Requests are answered, outlast the server, and fail with their supervisor")
	p.startTask(board, "Set up the database", "Isolated worktree")
	asking := eval[string](p, "location.hash")
	p.waitFor(".request", "/approved")
	p.screenshot("task-asking")
	p.restart()
	p.waitFor(".request .note", lacksToken, openTheLink)
	p.waitGone("button", "Approve")
	p = s.openTab(p.ctx) // the new server's link holds a new token
	p.waitFor(".request", "/approved")
	p.click("button", "Approve")
	p.waitFor(".request", "/rejected")
	p.screenshot("inbox-approval")
	p.click("button", "Reject")
	p.click(".request button", "Postgres")
	p.screenshot("inbox-question")
	p.fill(".request input", "DuckDB")
	p.click("button", "Send answer")
	p.waitFor(".request", "/lost")
	assert.Contains(t, s.repo.At(s.home).Read("model.log"), "DuckDB")

	p.visit(asking)
	p.waitFor(".request", "/lost")
	require.NoError(t, syscall.Kill(p.shownTask().Runs[0].Supervisor.PID, syscall.SIGKILL))
	p.waitState(state.WorktreeFailed)
	p.waitFor("li", "/lost", "Failed: no reply was delivered")
	p.waitFor("button", "Retry task")
	p.waitFor(panel("Next"), "start afresh with “Retry task”")
	p.screenshot("task-lost")
	assert.FileExists(t, outside+"/approved")
	assert.NoFileExists(t, outside+"/rejected")
	assert.NoFileExists(t, outside+"/lost")
}
