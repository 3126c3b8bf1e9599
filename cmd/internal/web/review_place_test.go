//go:build unix

package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// inSight is an expression for whether an element is on the screen, below the toolbar.
func inSight(element string) string {
	return "(box => box && box.bottom > 52 && box.top < innerHeight)(" + element + "?.getBoundingClientRect())"
}

func TestKeysKeepThePlaceAmongManyFiles(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "", manyFiles(500, "0")...)
	s.nextWork("", manyFiles(500, "1")...)
	s.deckent("run", "Edit everything")
	p := s.openReview()
	const filter = "[type=search]"

	// Enter leaves the filter, and clearing the filter stays at the file.
	p.press("/pkg08" + kb.Enter)
	p.waitAtTop("pkg08/file0400.go")
	p.press("j")
	p.waitAtTop("pkg08/file0401.go")
	p.press("/" + kb.End + strings.Repeat(kb.Backspace, len("pkg08")))
	p.waitFor(".rv-tree button", "file0399.go")
	p.waitAtTop("pkg08/file0401.go")
	eval[bool](p, "document.activeElement.blur(), true")
	p.press("v")
	p.waitAtTop("pkg08/file0402.go")
	assert.Equal(t, []string{"file0401.go"}, p.texts(".rv-viewed .rv-name"))

	// A line that was left behind does not take Enter.
	p.press("c")
	p.waitFor(fileCard("pkg08/file0402.go") + ".rv-gutter:focus")
	p.press("j")
	p.waitAtTop("pkg08/file0403.go")
	p.press(kb.Enter + "c" + kb.ArrowDown + kb.Enter)
	p.waitFor(fileCard("pkg08/file0403.go") + "textarea:focus")
	assert.Len(t, p.texts(".rv-editor"), 1)
	p.press(kb.Escape)
	p.waitGone(".rv-editor")
	p.press("j")
	p.waitAtTop("pkg08/file0404.go")

	// The scroll bar moves the place too.
	p.until("scrollTo(0, 0) || " + element(".rv-tree [aria-current=true]", "file0000.go"))
	p.fill(filter, "file0250")
	p.waitFor(fileCard("pkg05/file0250.go") + ".rv-line")
	p.fill(filter, "file02")
	p.waitFor(".rv-tree button", "file0201.go")
	p.waitFor(".rv-tree [aria-current=true]", "file0200.go")
	eval[bool](p, "document.activeElement.blur(), true")
	p.press("v")
	p.waitAtTop("pkg04/file0201.go")
	p.waitFor(".rv-viewed", "file0200.go")
	p.waitFor(".rv-progress", "2 of 500 viewed")
}

func TestKeysActOnWhatIsInSight(t *testing.T) {
	t.Parallel()
	var long strings.Builder
	for line := range 90 {
		fmt.Fprintf(&long, "line %d\n", line+1)
	}
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", "long.txt", long.String(), "more.txt", long.String())
	s.deckent("run", "Write")
	p := s.openReview()

	// In the middle of a file, c stays there.
	line := element(fileCard("long.txt") + "[aria-label='Comment on line 60']")
	p.until(line)
	eval[bool](p, line+".scrollIntoView({block: 'center'}), true")
	p.press("c")
	p.waitFor(fileCard("long.txt") + ".rv-gutter:focus")
	assert.True(t, eval[bool](p, inSight(line)))

	// A key that is held down marks one file.
	p.press("v")
	p.waitAtTop("more.txt")
	eval[bool](p, "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'v', repeat: true, bubbles: true}))")
	assert.Equal(t, []string{"long.txt"}, p.texts(".rv-viewed .rv-name"))
}

func TestThePlaceIsKeptWhenSomethingAboveGrows(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("line\n", 200)
	s := newReviewSite(t, "", "a.txt", "a\n")
	s.nextWork("", "b.txt", "b\n", "c.txt", long, "d.txt", long)
	s.deckent("run", "Write")
	p := s.openReview()
	p.click(".rv-tree button", "d.txt")
	p.waitAtTop("d.txt")
	line := element(fileCard("d.txt") + "[aria-label='Comment on line 60']")
	eval[bool](p, "dispatchEvent(new Event('wheel')), "+line+".scrollIntoView({block: 'center'}), true")

	s.repo.At(s.deckent("path", "000-001")).Write("b.txt", long)
	p.waitAfterEdit(fileCard("b.txt")+".rv-lines", "+200")
	p.until(inSight(line))
}
