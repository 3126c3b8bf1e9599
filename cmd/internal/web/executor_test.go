//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const executorConfig = `
executor = "box"
agent = "imaged"
[agents.imaged]
command = ["only-in-the-image"]
[executors.box]
kind = "container"
image = "example/dev:1"
[executors.cluster]
kind = "kubernetes"
image = "example/dev:2"
`

func (p *page) chooseExecutor(name string) {
	p.t.Helper()
	p.waitFor("select[name=executor]", name)
	eval[bool](p, "(e => (e.value = "+quote(name)+", e.dispatchEvent(new Event('input'))))("+element("select[name=executor]")+")")
}

func TestTheFormsOfferTheExecutors(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", executorConfig, "DIRECTIVES.md", "## Task 1: Raise the limit\n")
	p := s.browseTo("/new")
	p.waitFor("select[name=executor]", "Default (box)")
	p.until(`Boolean(document.querySelector("select[name=agentId] option:enabled[value=imaged]"))`)
	p.chooseExecutor("local")
	p.until(`Boolean(document.querySelector("select[name=agentId] option:disabled[value=imaged]"))`)
	p.chooseExecutor("cluster")
	p.fill("textarea", "Lower the limit")
	p.screenshot("new-task-executor")
	p.click("button", "Create only")
	p.waitFor(".facts", "Executor")
	assert.Equal(t, "cluster", p.detail("Executor"))

	p.visit(s.board() + "/sprint/directives")
	p.chooseExecutor("cluster")
	p.click("button", "Plan")
	p.waitFor("[data-task='001-001']", "in cluster")

	p.visit(s.board() + "/settings")
	p.waitFor("[data-key=executor] output", "box")
	p.click("summary", "Executor: cluster")
	p.waitFor("[data-key='executors.cluster.image'] output", "example/dev:2")
}
