//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const includeChanges = "Include my uncommitted changes"

func TestATaskStartsFromUncommittedChangesAndLandsOnceTheyAreCommitted(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a", "committed\n")
	s.nextWork("cp a copy")
	s.repo.Write("a", "mine\n")
	p := s.browseTo("/new")
	p.fill("textarea", "Copy it")
	p.click("button", "Create and start")
	p.waitFor(".note", "were left out", "“"+includeChanges+"”")
	assert.NotContains(t, p.text("body"), "--with-changes")

	p.visit(s.board() + "/new")
	p.waitFor("button", "Create and start")
	p.fill("textarea", "Copy mine")
	p.click("label", includeChanges)
	p.click("button", "Create and start")
	p.until(`location.hash.endsWith("000-002")`)
	s.deckent("wait", "000-002")
	assert.Equal(t, "mine\n", s.repo.At(s.deckent("path", "000-002")).Read("copy"))

	p.visit(s.reviewOf("000-002"))
	p.waitForObstacle("started from uncommitted changes of yours", "Commit those first")
	s.repo.Git("commit", "-qam", "Mine")
	p.reloadPage()
	p.waitFor(landing, "000-002 can land on main")
}

func TestASprintStartsFromUncommittedChanges(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "a", "committed\n", "DIRECTIVES.md", "## Task 1: Copy it\n")
	s.repo.At(s.home).Write("001.sh", "cp a copy")
	s.repo.Write("a", "mine\n")
	s.deckent("plan")
	p := s.browseTo("/sprint")
	p.click("button", "Start the sprint")
	p.click("dialog label", includeChanges)
	p.click("dialog button", "Start")
	p.waitFor("[data-standing=passed]")
	assert.Equal(t, "mine\n", s.repo.At(s.deckent("path", "001-001")).Read("copy"))
}
