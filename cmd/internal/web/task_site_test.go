//go:build unix

package web_test

import (
	"path/filepath"
	"testing"

	"github.com/git-deckent/git-deckent/testdata/testmodel"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// newSiteWithAgent is newSite with one real agent, talking to a scripted model.
func newSiteWithAgent(t testing.TB, agent, script string, files ...string) *site {
	s := prepareSite(t, files...)
	model := testmodel.Start(script, filepath.Join(s.home, "model.log"))
	t.Cleanup(model.Close)
	env, err := model.Connect(agent, s.home, filepath.Join(s.home, "bin"))
	testrepo.SkipWithout(t, err)
	s.env = append(s.env, env...)
	s.start()
	return s
}

// activityStep is the selector of a step in a task's Activity.
const activityStep = "[aria-label=Activity] .step"

// lookElsewhere leaves a task's page for another view, and comes back.
func (p *page) lookElsewhere() {
	p.t.Helper()
	here := eval[string](p, "location.hash")
	p.visit("#/projects")
	p.waitFor("h1", "Projects")
	p.visit(here)
}

// waitTyped waits for a field that holds exactly the text.
func (p *page) waitTyped(selector, text string) {
	p.t.Helper()
	p.until(element(selector) + "?.value === " + quote(text))
}

// detail returns one of the facts under Details, or "" if it is not shown.
func (p *page) detail(name string) string {
	return eval[string](p, element(".facts dt", name)+"?.nextElementSibling.textContent ?? ''")
}
