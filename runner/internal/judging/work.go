// Package judging knows which files do the judging: tests, their data, the scripts that
// checks run, and the configuration of test runners and linters. It makes the
// trees that pair one side's code with the other side's judging files.
package judging

import (
	"context"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/state/config"
)

// Files past these sizes are compared by their ids alone.
const (
	maxFileSize = 16 << 20
	maxAllSizes = 64 << 20
)

// Work is the step from a base to a tree, with the text of each changed file. It is for one goroutine.
type Work struct {
	// Changes has a rename as a deletion and an addition.
	Changes []Change

	store      objects.Store
	base, tree string
	settings   *config.Config
	roles      map[string]Role
}

// Change is how one file differs.
type Change struct {
	objects.Change
	// Before and After are empty for a file that is missing, binary or too large.
	Before, After string
	// Size is that of the new file. Unread marks a change that lacks one of its texts.
	Size           int64
	Binary, Unread bool
}

// Middle returns the two texts without the lines that they share at the start and at the
// end, and the number of those at the start. Most of a changed file need not be searched.
func (c Change) Middle() (before, after string, skipped int) {
	start := 0
	for line := range strings.Lines(c.Before) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(c.After[start:], line) {
			break
		}
		start += len(line)
		skipped++
	}
	before = c.Before[start:]
	after = c.After[start:]
	for before != "" {
		last := lastLine(before)
		if last != lastLine(after) {
			break
		}
		before = strings.TrimSuffix(before, last)
		after = strings.TrimSuffix(after, last)
	}
	return before, after, skipped
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
}

// Read reads the work between two commits or trees.
func Read(ctx context.Context, repo *gitops.Repo, settings *config.Config, base, tree string) (*Work, error) {
	w := &Work{store: objects.Store{CommonDir: repo.CommonDir}, base: base, tree: tree, settings: settings, roles: map[string]Role{}}
	changes, err := w.store.Changes(ctx, base, tree)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, change := range changes {
		for _, entry := range []objects.Entry{change.Old, change.New} {
			if entry.Regular() {
				ids = append(ids, entry.ID)
			}
		}
	}
	sizes, err := w.store.Sizes(ctx, ids)
	if err != nil {
		return nil, err
	}
	blobs, err := w.store.Blobs(ctx, withinLimits(ids, sizes))
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		before, hasBefore := blobs[change.Old.ID]
		after, hasAfter := blobs[change.New.ID]
		read := Change{Change: change, Size: sizes[change.New.ID], Binary: objects.Binary(after)}
		read.Unread = change.Old.Exists() && !hasBefore || change.New.Exists() && !hasAfter || read.Binary || objects.Binary(before)
		if !objects.Binary(before) {
			read.Before = before
		}
		if !read.Binary {
			read.After = after
		}
		w.Changes = append(w.Changes, read)
	}
	return w, nil
}

// withinLimits prefers small files, so that bulk cannot crowd out source.
func withinLimits(ids []string, sizes map[string]int64) []string {
	slices.SortFunc(ids, func(a, b string) int { return int(sizes[a] - sizes[b]) })
	var total int64
	for i, id := range ids {
		total += sizes[id]
		if sizes[id] > maxFileSize || total > maxAllSizes {
			return ids[:i]
		}
	}
	return ids
}

// withText returns the entry for a file that has the text, and the mode of like.
func (w *Work) withText(ctx context.Context, like objects.Entry, text string) (objects.Entry, error) {
	id, err := w.store.WriteBlob(ctx, text)
	return objects.Entry{Mode: like.Mode, ID: id}, err
}
