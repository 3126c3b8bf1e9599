//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const wentWrong = "What went wrong"

// runFailingSprint runs the directives to their end, at which some task has not passed.
func (s *site) runFailingSprint() {
	s.t.Helper()
	require.EqualError(s.t, s.command("start").Run(), "exit status 1")
}

func (s *site) writeInWorktree(task, path, text string) {
	s.repo.Write(filepath.Join(".agentdeck/worktrees/task-"+task, path), text)
}

func TestResumeAfterACollision(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "shared.txt", "before\n",
		"DIRECTIVES.md", "## Task 1: One\n## Task 2: Two\n## Task 3: Both\n- Depends on: 1, 2\n")
	s.repo.At(s.home).Write("001.sh", "echo one >shared.txt", "002.sh", "echo two >shared.txt")
	s.runFailingSprint()
	p := s.browseTo("/sprint")
	const blocked = "[data-failure='001-003']"
	p.waitFor(blocked, "cannot be combined", "shared.txt", "Change 001-001 or 001-002 so that they merge")
	p.screenshot("sprint-collision")

	s.writeInWorktree("001-002", "shared.txt", "one\n")
	p.comeBack()
	p.waitFor(blocked, "Run the checks of 001-002")
	s.deckent("verify", "1-2")
	p.waitFor(blocked, "no longer seem to conflict")
	p.waitFor(".note", "You can resume this sprint", "001-003")
	p.click("button", "Resume")
	p.waitStanding("passed")
	p.waitFor(".sp-figures", "3 of 3")
	p.waitGone("button", "Resume")
}

func TestResumeAfterAFailedLastStep(t *testing.T) {
	t.Parallel()
	const spoiled = "| ID | Description | Task | Sprint | Priority | Open | Resolved | Fixed In | Created |\n|---|---|---|---|---|---|---|---|---|\n" +
		"| debt-1 | Slow | 001-001 | sprint-000 | SOMEDAY | many | perhaps | - | - |\n"
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: First\n", ".brain/DEBT.md", spoiled)
	s.deckent("start")
	p := s.browseTo("/sprint")
	p.waitFor(".note", "it would repeat a last step that failed", "Recording debt failed", "DEBT.md:3")
	require.NoError(t, os.Remove(filepath.Join(s.repo.Dir, ".brain/DEBT.md")))
	p.click("button", "Resume")
	p.waitGone(".note", "You can resume")
	p.waitStanding("passed")
	p.waitGone("button", "Resume")
	assert.NotContains(t, s.repo.Read(".brain/RETRO.md"), "recording debt failed")
}

// breakingCrew fails the tasks whose title begins with Break, and gets no fix run.
const breakingCrew = "max_fix_retries = 0\nagent = 'crew'\n" + `[checks]
tests = "! grep -rs --include=*.txt broken ."
[agents.crew]
command = ["sh", "-ec", 'case $DECKENT_TASK_TITLE in Break*) echo "broken ` + markup + `";; *) echo fine;; esac >$DECKENT_TASK_ID.txt']
`

func TestAFailedTaskSaysWhatItBlocksAndCountsOnceEverywhere(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", breakingCrew,
		"DIRECTIVES.md", "## Task 1: Fine\n## Task 2: Break it\n## Task 3: Next\n- Depends on: 2\n## Task 4: Last\n- Depends on: 3\n")
	s.runFailingSprint()
	p := s.browseTo("/sprint")
	p.waitFor(panel(wentWrong)+"[data-failure='001-002']", "Break it", "Check tests failed", "001-002.txt:broken "+markup,
		"001-003, 001-004 did not run", "Reply to its agent", "then resume the sprint")
	assert.Len(t, p.texts("[data-failure]"), 1, "the blocked tasks need nothing themselves")
	p.waitFor(".sp-figures", "1 of 4", "2 waiting, 1 failed")
	p.waitGone("button", "Resume") // it would run nothing yet
	p.waitGone("#injected")
	p.waitGone("[data-task] .meta", "opus") // a command has no model
	p.screenshot("sprint-blocked")

	p.click("[data-failure] a")
	p.click("button", "Mark done")
	p.waitStanding("closed")
	p.visit(s.board() + "/sprint")
	p.waitFor(".sp-figures", "2 of 4", "2 waiting")
	p.waitStanding("failed", "2 of 4")
	p.waitGone(panel(wentWrong))
	p.waitFor("button", "Resume")
	p.click(".tabs a", "All sprints")
	p.waitFor("tr", "sprint-001", "2 of 4")
	p.visit(s.board() + "/history")
	p.waitFor(".sp-figures", "50%", "2 tasks passed")
	assert.Equal(t, []string{"Tasks", "Passed", "With debt", "Failed", "Not run"}, p.texts(".sp-numbers th")[1:6])
	assert.Equal(t, []string{"4", "2", "0", "0", "2"}, p.texts(".sp-numbers td")[1:6])
}

func TestAFixCheckpointShowsWhatFailed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "human_checkpoints = ['fix']\n"+crewConfig, "DIRECTIVES.md", "## Task 1: Store invoices\n## Task 2: Number them\n")
	s.repo.At(s.home).Write("002.sh", "echo broken numbers >002.txt")
	s.deckent("start", "--detach")
	failure := []string{"001-002", "Number them", "Check tests failed", "002.txt:broken numbers"}
	p := s.browse()
	p.waitFor(panel("Waiting for you")+"[data-failure]", failure...)
	p.screenshot("inbox-fix-checkpoint")
	p.visit(s.board() + "/sprint")
	p.waitFor("[data-task='001-001'] [data-standing=passed]")
	p.waitFor(panel("Checkpoint")+"[data-failure]", failure...)
	assert.Len(t, p.texts("[data-failure]"), 1)

	// A sprint that has not ended counts a task that is marked done, too.
	p.click("button", "Reject")
	p.waitFor(".note", "Paused")
	s.deckent("done", "1-2")
	p.waitFor(".sp-figures", "2 of 2")
}
