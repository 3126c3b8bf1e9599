package brain

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/runner/brain/internal/tasklist"
	"github.com/git-deckent/git-deckent/state"
)

// sourceOf describes the file that a user has named. It is nil for the DirectivesFile.
func (b *Brain) sourceOf(file string) *state.PlanSource {
	named, err := os.Stat(file)
	if err != nil {
		return nil
	}
	if usual, err := os.Stat(findFile(b.runner.Home, DirectivesFile)); err == nil && os.SameFile(named, usual) {
		return nil
	}
	source := &state.PlanSource{Name: file}
	if named.Mode().IsRegular() {
		source.File = realPath(file)
	}
	return source
}

// realPath is empty if the file has no name by which it could be found again.
func realPath(file string) string {
	path, err := filepath.EvalSymlinks(file)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil || strings.HasPrefix(path, "/dev/") {
		return ""
	}
	return path
}

// waitingSource returns what the sprint was planned from, if it waits to be
// started in this checkout, and that is not the DirectivesFile.
func (b *Brain) waitingSource(sprint *state.Sprint) *state.PlanSource {
	if sprint == nil || sprint.Status != state.SprintPlanning || sprint.Home != b.runner.Home || sprint.Digest == "" {
		return nil
	}
	return sprint.Source
}

// withoutText stands for the source of a plan that cannot be read again, such
// as a pipe or a forge's issues. Such a plan runs as it is stored.
func withoutText(sprint *state.Sprint) *directives.Document {
	return &directives.Document{Digest: sprint.Digest}
}

func isWithoutText(document *directives.Document) bool { return document.Text == "" }

// readToStart reads what a start would run: the named file, or else the source
// of the waiting plan, or else the DirectivesFile. It returns the file that it read.
func (b *Brain) readToStart(file string, latest *state.Sprint, warned *warnings) (*directives.Document, string, error) {
	if source := b.waitingSource(latest); file == "" && source != nil {
		warned.announce(state.Say("%s was planned from %s, and not from %s", latest.ID, source.Name, DirectivesFile))
		if source.File == "" {
			return withoutText(latest), "", nil
		}
		file = source.File
	}
	document, err := b.readDirectives(file, warned)
	return document, file, err
}

// readQuietly reads what a plan would be made from now. It gives nil for what cannot be read.
func (b *Brain) readQuietly(sprint *state.Sprint) *directives.Document {
	var text, file string
	switch source := b.waitingSource(sprint); {
	case source == nil:
		text, _ = b.Directives() // what cannot be read is not what was planned
	case source.File == "":
		return withoutText(sprint)
	default:
		file = source.File
		data, _ := readAtMost(file, directives.MaxBytes+1)
		text = string(data)
	}
	document, _ := parseFile(file, []byte(text))
	return document
}

func parseFile(file string, data []byte) (*directives.Document, error) {
	return directives.ParseTag(data, tasklist.CurrentTag(realPath(file)))
}

// preferDirectives makes a waiting plan of another source outdated, so that
// whoever has just written the DirectivesFile gets that when they start.
func (b *Brain) preferDirectives() error {
	latest, err := b.store.LatestSprint()
	if err != nil || b.waitingSource(latest) == nil {
		return nil //nolint:nilerr // a damaged sprint is for planning to report
	}
	_, err = b.store.EditSprint(latest.ID, func(s *state.Sprint) { s.Source = nil })
	return err
}
