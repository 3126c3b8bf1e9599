//go:build unix

package web_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLineEndsAreShown(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "dos.txt", "one\r\n", "unix.txt", "one\n")
	s.nextWork("", "dos.txt", "one\r\ntwo\n", "new.sh", "true\r\n", "unix.txt", "one\ntwo\r\n")
	s.deckent("run", "Edit")
	p := s.openReview()
	for path, want := range map[string][]string{"dos.txt": {"one‹U+000D›", "two"}, "new.sh": {"true"}, "unix.txt": {"one", "two‹U+000D›"}} {
		p.waitFor(fileCard(path) + "ins")
		assert.Equal(t, want, p.texts(fileCard(path)+".rv-code"))
	}
	assert.Len(t, p.texts(".rv-aside"), 1)
	p.waitFor(fileCard("new.sh")+".rv-aside", "These lines end in CRLF")
}

func TestBlanksInNamesAreShown(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", "a b", "1\n", "a  b", "2\n", "a b ", "3\n", "a\tb", "4\n", " a b", "5\n")
	s.deckent("run", "Write")
	p := s.openReview()
	p.waitFor("ins")
	want := []string{"a b", "a ‹U+0020›b", "a b‹U+0020›", "a‹U+0009›b", "‹U+0020›a b"}
	assert.ElementsMatch(t, want, p.texts(".rv-name"))
	assert.ElementsMatch(t, want, p.texts(".rv-path"))
}

func TestACommentOnASubmodule(t *testing.T) {
	t.Parallel()
	commit := strings.Repeat("1", 40)
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("mkdir sub; git update-index --add --cacheinfo 160000," + commit + ",sub")
	s.deckent("run", "Pin")
	p := s.openReview()
	p.comment("sub", "Comment on line 1", "Why this commit?")
	assert.Equal(t, "> 1 | Subproject commit "+commit, s.firstTaskComments()[0].Excerpt)
}
