//go:build unix

package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

func TestActivitySaysWhoDecidedAndWhat(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	const password = "correct-horse-battery"
	s := newSiteWithAgent(t, "claude", `
		write notes.md Use a database.
		run touch `+outside+`/approved
		run touch `+outside+`/rejected
		ask Which database?
		tool AskUserQuestion {"questions":[{"question":"Its password?","header":"Password","multiSelect":false,"options":[{"label":"None","description":"open"},{"label":"Default","description":"as shipped"}]}]}
		say It is set up.
		run touch `+outside+`/unasked
		say That too.`)
	s.deckent("run", "--detach", "Set up the database")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(activityStep, "edit notes.md", "auto-approved", "Approved automatically, by the approval rules")
	p.waitFor(".request", "/approved")
	p.click("button", "Approve")
	p.waitFor(activityStep, "/approved", "Approved by you")

	p.waitFor(".request", "/rejected")
	p.fill("[aria-label='Why not']", "Stay in the <b>worktree</b>")
	p.lookElsewhere()
	p.waitTyped("[aria-label='Why not']", "Stay in the <b>worktree</b>")
	p.click("button", "Reject")
	p.waitFor(activityStep, "/rejected", "Rejected by you", "Stay in the <b>worktree</b>")

	p.fill(".request [name=db]", "DuckDB")
	p.do(chromedp.Reload())
	p.waitTyped(".request [name=db]", "DuckDB")
	p.click("button", "Send answer")
	p.waitFor(activityStep, "Which database?", "Answered by you", "DuckDB")

	const stored = "JSON.stringify([sessionStorage, localStorage])"
	p.fill(".request [type=password]", password)
	assert.NotContains(t, eval[string](p, stored), password)
	p.click("button", "Send answer")
	p.waitFor(activityStep, "Its password?", "Answered by you", "The answer is secret")
	p.waitState(state.Review)
	p.waitFor(panel("Past requests")+"li", "Which database?", "DuckDB")
	assert.NotContains(t, p.text("main")+s.deckent("logs", "0-1", "--json"), password)
	assert.Contains(t, s.repo.At(s.home).Read("model.log"), password)
	p.until("!" + stored + ".includes('agentdeck.draft')") // what was sent is forgotten
	p.screenshot("task-decisions")

	s.deckent("reply", "0-1", "--auto-approve", "Make one more file")
	p.waitFor(activityStep, "You replied", "Make one more file")
	p.waitFor(activityStep, "/unasked", "Approved automatically, since this run approves everything")
}

func TestAnApprovalShowsWhatWouldBeWritten(t *testing.T) {
	t.Parallel()
	// Each agent asks before it touches .envrc or lefthook.yml, and Codex before it writes into .codex.
	for agent, steps := range map[string]struct{ path, change string }{
		"claude": {".envrc", `tool Read {"file_path":"lefthook.yml"}
			tool Edit {"file_path":"lefthook.yml","old_string":"lint: on","new_string":"lint: off"}`},
		"opencode": {".envrc", `tool read {"filePath":"lefthook.yml"}
			tool edit {"filePath":"lefthook.yml","oldString":"lint: on","newString":"lint: off"}`},
		"codex": {".codex/rules", `patch *** Update File: .codex/hooks\n*** Move to: .codex/checks\n@@\n-lint: on\n+lint: off`},
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			token := "ghp_" + strings.Repeat("a1B2", 9)
			script := "write " + steps.path + " echo <b>hello</b>\u202e\\necho " + token + "\n" + steps.change +
				"\nwrite " + steps.path + " " + strings.Repeat(`sixty bytes of a file that is too long to be shown in full\n`, 1200)
			const hooks = "test: on\nlint: on\n"
			s := newSiteWithAgent(t, agent, script, "lefthook.yml", hooks, ".codex/hooks", hooks)
			s.deckent("run", "--detach", "--agent", agent, "Change the hooks")
			p := s.browseTo("/tasks/000-001")

			p.waitFor(".request .edit", "Writes the whole of "+steps.path, "+echo <b>hello</b>", "+echo [REDACTED]")
			assert.NotContains(t, p.text(".request"), "\u202e")
			assert.Contains(t, s.deckent("inbox"), `| +echo <b>hello</b>\u202e`)
			p.click("button", "Approve")

			p.waitFor(".request [data-kind=removed]", "-lint: on")
			p.waitFor(".request [data-kind=added]", "+lint: off")
			assert.NotContains(t, p.text(".request"), "Moved to")
			p.screenshot("task-edit-" + agent)
			p.click("button", "Approve")

			p.waitFor(".request .edit .note", "This lacks its last", "too long")
			assert.Contains(t, s.deckent("inbox"), "bytes are not shown, since the request is too long")
			p.click("button", "Reject")
			p.waitState(state.Review)
			p.click(activityStep+" summary", "What it asked to write")
			p.waitFor(activityStep+" .edit", "+echo <b>hello</b>")
			assert.NotContains(t, s.deckent("logs", "0-1", "--json"), token)
			for _, request := range p.shownTask().Requests {
				assert.Empty(t, request.Edits, "the record stays small")
			}
		})
	}
}

func TestATaskShowsItsModelTokensAndCost(t *testing.T) {
	t.Parallel()
	s := newSiteWithAgent(t, "claude", "write a.txt A\nsay I wrote the first file.\nsay Nothing more is needed.")
	s.deckent("run", "--model", "sonnet", "Write a file")
	s.deckent("reply", "0-1", "Anything else?")
	p := s.browseTo("/tasks/000-001")
	p.waitFor(".facts", "Tokens")

	// The scripted model counts 1,000 tokens in and 50 out for each of the three calls. The agent works out the price.
	assert.Equal(t, "3,150 (3,000 in, 150 out)", p.detail("Tokens"))
	runs := p.shownTask().Runs
	require.Positive(t, min(runs[0].Usage.CostUSD, runs[1].Usage.CostUSD))
	assert.Equal(t, fmt.Sprintf("$%.2f", runs[0].Usage.CostUSD+runs[1].Usage.CostUSD), p.detail("Cost"))
	assert.Regexp(t, "^claude-sonnet-", p.detail("Model"))
	p.screenshot("task-usage")
}
