//go:build unix

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

// waitFinished waits for the inbox to list a task whose run has ended, whatever its verdict.
func (p *page) waitFinished(title string) {
	p.t.Helper()
	p.waitFor(panel("Ready for review")+"li, "+panel("Failed")+"li", title)
}

// choose picks the option of a list whose text begins with the label.
func (p *page) choose(selector, label string) {
	p.t.Helper()
	p.until(`(list => {
		const option = [...list?.options ?? []].find(({text}) => text.startsWith(` + quote(label) + `));
		if (!option) return false;
		list.value = option.value;
		return ["input", "change"].every(type => list.dispatchEvent(new Event(type, {bubbles: true})));
	})(` + element(selector) + `)`)
}

func TestTheInboxSeesAnEditByHand(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", "[checks]\ntest = 'true'\n")
	s.work(s.repo, "Unread", "echo a >a.txt")
	s.work(s.repo, "Read already", "echo b >b.txt")
	s.deckent("review", "0-2", "--mark-seen")
	s.repo.At(s.deckent("path", "0-1")).Write("more.txt", "1\n2\n3\n")
	p := s.browse()
	p.waitFor("li", "Unread", "changed since its verdict", "2 files +4")
	assert.Equal(t, []string{"Unread"}, p.texts(panel("Ready for review")+"a.item"))

	// A task that needed nothing comes back.
	s.repo.At(s.deckent("path", "0-2")).Write("b.txt", "b\nby hand\n")
	p.comeBack()
	p.waitFor("li", "Read already", "changed since its verdict", "1 file +2")
	p.until(`document.title === "(2) AgentDeck Focus"`)

	s.deckent("verify", "0-1")
	p.waitFor("li:has([data-standing=passed])", "Unread", "2 files +4")
}

func TestTheInboxLeadsToTheBriefings(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", crewConfig, "DIRECTIVES.md", "## Task 1: Store invoices\n## Task 2: Send invoices\n")
	s.deckent("start")
	p := s.browse()
	p.waitFor(panel("Briefings")+"li", "sprint-001", "2 passed")
	assert.Equal(t, []string{"sprint-001"}, p.texts(panel("Briefings")+"a.item"))

	s.work(s.repo, "Round to the cent", "exit 3")
	p.waitFor(panel("Briefings")+"li", "All open tasks", "2 passed", "1 failed")
	p.screenshot("inbox-briefings")
	p.click("a.item", "sprint-001")
	p.until("location.hash === " + quote(s.board()+"/sprints/sprint-001/review"))
	p.waitFor("main:not(:has([aria-label=Briefings]))", "Store invoices", "Send invoices")
	p.press("gi")
	p.click("a.item", "All open tasks")
	p.until("location.hash === " + quote(s.board()+"/review"))
	p.waitFor("main:not(:has([aria-label=Briefings]))", "Store invoices", "Round to the cent")
}

func TestTheInboxMakesATaskInTheChosenProject(t *testing.T) {
	t.Parallel()
	s := newSite(t, "README.md", "The server's own project.\n")
	s.addProject("billing")
	p := s.browse()
	p.choose("select[aria-label=Project]", "billing")
	p.waitFor("h1", "billing")
	p.press("gi")
	p.waitFor("h1", "Needs you")
	p.do(chromedp.Reload())
	p.click(".page-header a", "New task")
	p.waitFor(".page-header", "In billing")
}

func TestAHalfWrittenTaskIsKept(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent+"[agents.thinker]\nprotocol = 'acp'\ncommand = ['true']\n")
	p := s.browseTo("/new")
	const fields = "Object.fromEntries(new FormData(document.querySelector('main form')))"
	written := map[string]string{"prompt": "Half of a\nthought", "title": "A title", "scope": "src/", "model": "large"}
	p.choose("[name=agentId]", "thinker")
	for name, text := range written {
		p.fill("[name="+name+"]", text)
	}
	p.click("label", "Current workspace")
	written["agentId"] = "thinker"
	written["executionMode"] = "CURRENT_WORKSPACE"

	p.click("nav a", "Projects")
	p.waitFor("h1", "Projects")
	p.do(chromedp.Reload())
	p.waitFor("h1", "Projects")
	p.press("n")
	p.waitFor("[name=agentId]", "Default (shell)")
	assert.Equal(t, written, eval[map[string]string](p, fields))

	p.click("button", "Create only")
	p.waitFor("h1", "A title")
	p.press("n")
	p.waitFor("[name=prompt]")
	assert.Empty(t, eval[map[string]string](p, fields)["prompt"])
}

func TestOnlyAnAgentWithModelsIsOfferedOne(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", shellAgent+"[agents.thinker]\nprotocol = 'acp'\ncommand = ['true']\n")
	p := s.browseTo("/new")
	p.waitFor("[name=agentId]", "Default (shell)")
	assert.Empty(t, p.texts("[name=model]"))
	p.choose("[name=agentId]", "thinker")
	p.fill("[name=model]", "large")
	p.screenshot("new-task-model")

	p.choose("[name=agentId]", "shell")
	p.waitGone("[name=model]")
	p.fill("[name=prompt]", "Without a model")
	p.click("button", "Create only")
	p.waitFor("h1", "Without a model")
	assert.NotEqual(t, "large", p.shownTask().Model)
}
