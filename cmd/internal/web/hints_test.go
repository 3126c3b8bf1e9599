//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHintsNameThePagesControls(t *testing.T) {
	t.Parallel()
	s := newSite(t, "a", "1\n")
	s.work(s.repo, "One", "touch one")
	s.deckent("clean", "000-001", "--discard")
	p := s.openLanding("000-001")
	p.waitFor(landing, "Bring it back with Restore")
	assert.NotContains(t, p.text(landing), "git deckent")

	// Each hint is drawn by itself, and a link shows as [label](address below the project).
	p.until(`window.drawHint = await (async () => {
		const [{ Hint }, { h, render }] = await Promise.all([import("./lib/hints.js"), import("./lib/view.js")]);
		return (text, code) => {
			const box = document.createElement("p");
			render(h(Hint, { text, code }), box);
			for (const a of box.querySelectorAll("a")) a.replaceWith("[" + a.text + "](" + a.hash.replace(/^#\/p\/[^/]+/, "") + ")");
			return box.textContent;
		};
	})()`)
	for hint, want := range map[string]string{
		"commit them, or use --with-changes":                                            "commit them, or use “Include my uncommitted changes”",
		"fix it and run 'git deckent verify 001-002', or land it as it is with --force": "fix it and use [Run checks](/tasks/001-002), or land it as it is with “Land it anyway”",
		"Type 'git deckent start --resume'":                                             "Use [Resume](/sprint)",
		"land with 'git deckent land sprint-001 --except 1-2'":                          "land with [Land](/sprints/sprint-001/review)",
		"try 'git deckent update 000-001 && git deckent verify 000-001'":                "try “Update”, then [Run checks](/tasks/000-001)",
	} {
		assert.Equal(t, want, eval[string](p, "drawHint("+quote(hint)+")"))
	}
	for _, onlyInTerminal := range []string{
		"accept them with 'git deckent trust'", "as in 'git deckent config set token_budget 5'", "run 'git push --force'",
		"give it more time with 'git deckent reply 000-001 continue --timeout 1h'", "see 'git deckent review 000-001 --patch | git apply'",
	} {
		assert.Equal(t, onlyInTerminal, eval[string](p, "drawHint("+quote(onlyInTerminal)+")"))
	}
	const forbidden = "type 'git deckent reply 000-001 TEXT'"
	assert.Equal(t, forbidden, eval[string](p, "drawHint("+quote(forbidden)+", 'forbidden')"))

	p.click(landing+"a", "Restore")
	p.click("button", "Restore")
	p.click(panel("Next")+"a", "Read the work")
	p.waitFor(landing, "can land on main")
}
