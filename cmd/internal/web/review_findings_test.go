//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The critic is a reviewer that answers what the test left for it.
const criticConfig = `[agents.critic]
command = ["sh", "-ec", 'cat >/dev/null; cat "$HOME/answer"']
`

func (s *site) nextAnswer(text string) { s.repo.At(s.home).Write("answer", text) }

// newCriticSite serves a repository whose task 000-001 the critic has blocked with this answer.
func newCriticSite(t *testing.T, answer string) *site {
	config := "reviewer = 'critic'\n" + coderConfig + criticConfig + "[checks]\nwired = 'true'\n"
	s := newSite(t, append([]string{"deckent.toml", config}, shopBefore...)...)
	s.nextAnswer(answer)
	s.nextWork("", shopAfter...)
	s.deckentNoGo("run", "Rate-limit the public API")
	return s
}

func TestDismissingFindingsChangesTheVerdict(t *testing.T) {
	t.Parallel()
	s := newCriticSite(t, `{"findings":[
		{"path":"api/server.go","line":20,"severity":"blocker","text":"The <b>limiter</b> may be nil."},
		{"path":"api/server.go","line":999,"severity":"blocker","text":"Past the end."},
		{"path":".","severity":"blocker","text":"Nothing is tested."},
		{"path":"api/throttle.go","line":3,"severity":"note","text":"This is unused now."}]}`)
	p := s.browse()
	p.openTask()
	p.waitFor(verdictPanel+".step", "Reviewed by critic.")
	p.screenshot("task-blocked")
	p.click("a", "See 4 findings")
	p.waitFor("article", "The whole work", "Blocker from critic", "Nothing is tested.")
	assert.Equal(t, []string{"api/server.go:20", "api/server.go:999"}, p.texts("article a"))

	p.click(".tabs a", "Files")
	server := fileCard("api/server.go")
	p.waitStanding("failed")
	p.waitFor(server+".rv-row + .rv-thread", "Blocker from critic", "The <b>limiter</b> may be nil.")
	p.waitFor(server+"article", "Line 999", "Past the end.")
	p.waitFor(".rv-elsewhere article", "api/throttle.go:3", "Note from critic", "maxRequests")
	p.screenshot("review-findings")

	for _, text := range []string{"may be nil", "Past the end.", "Nothing is tested."} {
		p.until("(e => e && (e.querySelector('button').click(), true))(" + element("article", text, "Dismiss") + ")")
		p.waitGone("article", text)
	}
	p.waitStanding("passed")
	p.waitFor("button", "Land…")
	p.openTask()
	p.waitFor(verdictPanel+".step", "Reviewed by critic, and no blocker is open.", "See 1 finding")
}

func TestAFixedFindingIsNotSent(t *testing.T) {
	t.Parallel()
	s := newCriticSite(t, `{"findings":[{"path":"api/server.go","line":20,"severity":"blocker","text":"The limiter may be nil."}]}`)
	p := s.openReview()
	p.click("button", "Send 1 comment")
	p.waitFor("dialog li", "api/server.go:20", "Blocker from critic")
	p.click("button", "Not yet")

	s.nextAnswer(`{"findings":[]}`)
	s.nextWork("echo '// The limiter is never nil.' >>api/server.go")
	s.deckent("reply", "000-001", "Mind the limiter")
	p.waitFor("article", "Blocker from critic", "Fixed")
	p.waitGone("article", "Not sent yet")
	p.waitGone("button", "Send")

	p.comment("api/server.go", "Comment on line 11", "Mine.")
	p.waitFor("button", "Send 1 comment")
	p.click(".tabs a", "Comments")
	p.waitFor("article", "Mine.", "Remove")
	p.screenshot("review-fixed")
}
