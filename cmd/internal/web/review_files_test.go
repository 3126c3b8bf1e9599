//go:build unix

package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReviewShowsModesAndLinks(t *testing.T) {
	t.Parallel()
	moved := strings.Repeat("the same line\n", 10)
	s := newReviewSite(t, "", "edited.sh", "true\n", "old.sh", moved, "swapped", "text\n", "plain.txt", "a\n")
	s.nextWork("mv old.sh moved.sh; chmod +x edited.sh moved.sh new.sh; ln -s plain.txt link; ln -sf plain.txt swapped",
		"edited.sh", "false\n", "new.sh", "exit\n", "plain.txt", "b\n")
	s.deckent("run", "Modes")
	p := s.openReview()

	for _, file := range [][3]string{
		{"edited.sh", "from 100644 to 100755", "false"},
		{"link", "It is a symbolic link", "plain.txt"},
		{"moved.sh", "is now executable", "Renamed, with the same content"},
		{"new.sh", "It is executable", "exit"},
		{"swapped", "it was a plain file, and is now a symbolic link", "plain.txt"},
	} {
		p.click(".rv-tree button", file[0])
		p.waitFor(fileCard(file[0])+"> div", file[1], file[2])
		assert.Empty(t, p.texts(fileCard(file[0])+".rv-unended"))
	}
	p.waitFor(fileCard("plain.txt")+"ins", "b")
	assert.Empty(t, p.texts(fileCard("plain.txt")+".rv-mode"))
	p.screenshot("review-modes")
}

func TestReviewOfNamesThatAreNotUTF8(t *testing.T) {
	t.Parallel()
	if os.WriteFile(filepath.Join(t.TempDir(), "\xe9"), nil, 0o666) != nil {
		t.Skip("this disk holds only names that are UTF-8")
	}
	s := newReviewSite(t, "", "caf\xe8.txt", "grave\n", "caf\xe9.txt", "acute\n")
	s.nextWork("", "caf\xe8.txt", "grave\ndown\n", "caf\xe9.txt", "acute\nup\nagain\n")
	s.deckent("run", "Accents")
	p := s.openReview()
	const grave, acute = "caf‹0xE8›.txt", "caf‹0xE9›.txt"

	p.waitFor(fileCard(grave)+"ins", "down")
	p.waitFor(fileCard(acute)+"ins", "again")
	assert.Equal(t, []string{"down", "up", "again"}, p.texts("ins"))

	p.comment(acute, "Comment on line 2", "Higher")
	assert.Empty(t, p.texts(fileCard(grave)+"article"))
	p.click(fileCard(grave) + ".rv-mark input")
	p.waitFor(".rv-progress", "1 of 2 viewed")

	s.nextWork("")
	s.deckent("reply", "000-001", "--comments")
	assert.Contains(t, s.repo.At(s.home).Read("prompt"), acute+":2")
	assert.Contains(t, s.repo.At(s.home).Read("prompt"), "> 2 | up")
}

func TestReviewSpellsOutWhatCannotBeSeen(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "hidden.txt", "admin\n", "latin.txt", "caf\xe8\n")
	s.nextWork("", "latin.txt", "caf\xe9\n", "two\nlines\u2060", "x\n",
		"hidden.txt", "\ufeffad\u2060min\nz\u200dw\u00adj\ntag\U000e0041\U000e0100\nno\u00a0break\u3164\n⚠\ufe0f a\ufe0f 😀 é\n")
	s.deckent("run", "Hide")
	p := s.openReview()

	p.waitFor(fileCard("hidden.txt") + "ins")
	assert.Equal(t, []string{
		"‹U+FEFF›ad‹U+2060›min", "z‹U+200D›w‹U+00AD›j", "tag‹U+E0041›‹U+E0100›", "no‹U+00A0›break‹U+3164›", "⚠\ufe0f a‹U+FE0F› 😀 é",
	}, p.texts(fileCard("hidden.txt")+"ins"))
	p.waitFor(fileCard("latin.txt")+"del", "caf‹0xE8›")
	p.waitFor(fileCard("latin.txt")+"ins", "caf‹0xE9›")
	p.waitFor(".rv-tree button", "two‹U+000A›lines‹U+2060›")

	p.comment("latin.txt", "Comment on line 1", "Use UTF-8")
	p.waitFor(fileCard("latin.txt")+".rv-row:has(ins) + .rv-thread", "Use UTF-8")
	p.screenshot("review-invisible")

	printed := s.deckent("review", "000-001", "--color=always")
	for _, want := range []string{"<U+FEFF>", "<U+2060>", "<U+200D>", "<U+E0041>", "<E9>"} {
		assert.Contains(t, printed, want)
	}
}
