//go:build unix

package web_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// addProject puts a new repository on the list. The site that it returns runs commands there, and has no server.
func (s *site) addProject(name string) *site {
	other := &site{t: s.t, repo: testrepo.New(s.t, "README.md", "Another project.\n"), home: s.home, env: s.env}
	other.deckent("project", "add", "--name", name)
	s.t.Cleanup(other.stopWork)
	return other
}

// addWorktree makes a linked worktree on a branch of its own, and returns its path as git has it.
func (s *site) addWorktree(branch string) string {
	dir := filepath.Join(s.t.TempDir(), branch)
	s.repo.Git("worktree", "add", "--quiet", "-b", branch, dir)
	return s.repo.At(dir).Git("rev-parse", "--show-toplevel")
}

// restartIn is restart, for a server that is then started in another folder.
func (p *page) restartIn(dir string) {
	home := p.site.repo
	p.site.repo = home.At(dir)
	p.restart()
	p.site.repo = home
}

func TestALinkedWorktreeDoesNotMoveItsProject(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent)
	linked := s.addWorktree("experiment")
	p := s.browse()
	p.expectErrors("400")
	p.visit("#/projects")
	p.fill("[name=path]", linked)
	p.press(kb.Enter)
	p.waitFor("[role=alert]", linked+" is another working tree", "stays on the list at "+s.repo.Dir, "git deckent project remove")
	out, err := s.command("project", "add", linked).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "stays on the list at "+s.repo.Dir)

	p.restartIn(linked)
	p.waitFor("li", "The server was started in "+linked, "still start from "+s.repo.Dir)
	p.screenshot("projects-started-elsewhere")
	p.startTask(s.board(), "Stay on main", "Isolated worktree")
	p.waitFor(".facts", "Lands on", "main")
	assert.Equal(t, s.repo.Dir, p.shownTask().Home)
	assert.NotContains(t, s.deckent("project", "list", "--json"), linked)
}

func TestAProjectMovesOnceItsWorkingTreeIsGone(t *testing.T) {
	t.Parallel()
	s := prepareSite(t, "README.md", "A project.\n")
	linked := s.addWorktree("experiment")
	s.deckent("project", "add", linked, "--name", "shop")
	s.repo.Git("worktree", "remove", linked)
	s.start()
	p := s.browse()
	p.visit("#/projects")
	p.waitFor("li", "shop", s.repo.Dir)
	assert.NotContains(t, p.text("main"), linked)
}

func TestAProjectStaysWhenTheServerMovesToAnother(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	s := newCodexSite(t, "run touch "+outside+"/approved", "README.md", "The first project.\n")
	second := testrepo.New(t, "README.md", "The second project.\n")
	s.deckent("run", "--detach", "Ask in the first")
	p := s.browse()
	p.visit("#/projects")
	p.fill("[name=path]", second.Dir)
	p.fill("[name=name]", "second")
	p.press(kb.Enter)
	p.waitFor("form [role=status]", "second is on the list, at "+second.Dir)

	p.restartIn(second.Dir)
	p.waitFor("li", "second", "Current")
	p.waitFor("li", s.repo.Dir, "1 for you")
	p.visit("#" + s.url.Fragment)
	p.click("nav a", "Needs you")
	p.click("button", "Approve")
	p.waitFinished("Ask in the first")
	assert.FileExists(t, outside+"/approved")
}

func TestAProjectHasTheNameThatItWasGivenLast(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "projectName = 'From the file'\n")
	p := s.browseTo("")
	p.waitFor("h1", "From the file")
	s.deckent("project", "add", "--name", "From the list")
	p.waitFor("h1", "From the list")

	p.visit(s.board() + "/settings")
	p.fill("[data-key=projectName] input", "From the page")
	p.press(kb.Enter)
	p.waitFor("select[aria-label=Project]", "From the page")
	assert.Contains(t, s.deckent("project", "list"), "From the page")

	p.restart()
	p.do(chromedp.Reload())
	p.waitFor("select[aria-label=Project]", "From the page")
}
