//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const warnings = "[role=log][aria-label=Warnings] "

func TestAWarningStaysUntilItIsDismissed(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "[checks]\ntest = 'false'\n")
	s.work(s.repo, "Failing", "echo a >a.txt")
	p := s.browseTo("/tasks/000-001")
	p.click("button", "Mark merge ready")
	p.waitFor(warnings, "Task 000-001 has failed")
	p.screenshot("warning")
	p.press("gi")
	p.waitFor("h1", "Needs you")
	p.click(warnings+"button", "Dismiss")
	p.waitGone(warnings + ".note")
	p.waitFor("main:focus")
}

func TestStartingASprintWarns(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Once\n")
	s.deckent("start")
	s.repo.Write("DIRECTIVES.md", "## Task 1: Twice\n")
	s.deckent("plan")
	p := s.browseTo("/sprint")
	p.click("button", "Start the sprint")
	p.click("dialog button", "Start")
	p.waitFor(sprintWarnings, "of sprint-001 has not landed")
	p.waitFor(panel("Landing")) // a sprint that still ran would write to the folder that the test removes
}

func TestAListCarriesWarningsInItsHeader(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "A project.\n")
	p := s.browse()
	p.waitFor(".empty")
	s.repo.Write("deckent.toml", "[checks]\nroot = 'true'\n")
	p.visit(s.board() + "/settings")
	p.waitFor(warnings, "root is under [checks], so it is run as a command")
}

// The server gives these only after a crash, so the test answers in its place.
func TestWarningsOfEveryKindOfReplyAreShownOnce(t *testing.T) {
	t.Parallel()
	p := newSite(t, "README.md", "A project.\n").browse()
	p.waitFor(".empty")
	eval[bool](p, `window.fetch = (request => async (url, options) => ({
		"/list": () => Response.json([], {headers: [["Deckent-Notice", "one%2C%20100%25"], ["Deckent-Notice", "`+markup+`"]]}),
		"/overview": () => Response.json([{id: "a", notices: ["of a project"]}]),
		"/error": () => Response.json({error: "no", code: "refused", notices: ["before an error"]}, {status: 409}),
	})[url]?.() ?? request(url, options))(fetch), true`)
	ask := func(method string) {
		eval[bool](p, `import("./lib/api.js").then(async api => {
			for (const path of ["/list", "/overview", "/error"]) await api.`+method+`(path).catch(() => {});
			return new Promise(done => requestAnimationFrame(() => done(true)));
		})`)
	}
	ask("call")
	ask("call")
	assert.Equal(t, []string{"One, 100%", markup, "Of a project", "Before an error"}, p.texts(warnings+"p"))
	p.waitGone("#injected")

	p.click(warnings + "button")
	ask("call")
	assert.Equal(t, []string{markup, "Of a project", "Before an error"}, p.texts(warnings+"p"), "a read brings none back")
	ask("post")
	assert.Equal(t, []string{markup, "Of a project", "Before an error", "One, 100%"}, p.texts(warnings+"p"))
}
