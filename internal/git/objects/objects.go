// Package objects reads and makes trees and blobs, with no checkout.
package objects

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Store is a repository's objects.
type Store struct {
	CommonDir string
}

func (s Store) git(args ...string) *gitcmd.Command {
	return gitcmd.OnObjects(s.CommonDir, args...)
}

// Entry is what a tree holds at a path. The zero Entry stands for no file.
type Entry struct {
	Mode, ID string
}

// ParseEntry is the reverse of [Entry.String].
func ParseEntry(text string) Entry {
	mode, id, _ := strings.Cut(text, " ")
	return Entry{Mode: mode, ID: id}
}

// String gives "MODE ID", or nothing for no file.
func (e Entry) String() string { return strings.TrimSpace(e.Mode + " " + e.ID) }

// Exists reports whether there is anything at the path.
func (e Entry) Exists() bool { return e.ID != "" }

// Regular reports whether the entry is a file, and no link or submodule.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// Submodule reports whether the entry names a commit of another repository.
func (e Entry) Submodule() bool { return e.Mode == "160000" }

// Files returns everything in a tree or commit by its path, folders left out.
func (s Store) Files(ctx context.Context, tree string) (map[string]Entry, error) {
	records, err := s.git("ls-tree", "-r", "-z", "--full-tree", tree).Records(ctx)
	files := make(map[string]Entry, len(records))
	for _, record := range records {
		info, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(info); len(fields) == 3 { // mode, type, id
			files[path] = Entry{Mode: fields[0], ID: fields[2]}
		}
	}
	return files, err
}

// Content returns what a file holds, or nothing if the entry is not a file.
func (s Store) Content(ctx context.Context, entry Entry) (string, error) {
	if !entry.Regular() {
		return "", nil
	}
	return s.git("cat-file", "blob", entry.ID).Output(ctx)
}

// Contents is [Store.Content] for each of the entries.
func (s Store) Contents(ctx context.Context, entries ...Entry) ([]string, error) {
	contents := make([]string, len(entries))
	for i, entry := range entries {
		content, err := s.Content(ctx, entry)
		if err != nil {
			return nil, err
		}
		contents[i] = content
	}
	return contents, nil
}

// Binary reports whether git would refuse to compare the content by lines.
func Binary(content string) bool {
	const inspected = 8000
	return strings.Contains(content[:min(len(content), inspected)], "\x00")
}

// With returns a tree that is like the given one but for the entries.
func (s Store) With(ctx context.Context, tree string, entries map[string]Entry) (string, error) {
	git, remove, err := readIntoIndex(ctx, s.git, tree)
	if err != nil {
		return "", err
	}
	defer remove()
	if err := git("update-index", "-z", "--index-info").Input(indexInfo(entries, len(tree))).Run(ctx); err != nil {
		return "", err
	}
	return git("write-tree").Line(ctx)
}

// Stage puts the entries into the index of a checkout, and touches no file.
// like is any object id of the repository.
func Stage(ctx context.Context, dir, gitDir string, entries map[string]Entry, like string) error {
	return gitcmd.InCheckout(dir, gitDir, "update-index", "-z", "--index-info").Internal().
		Input(indexInfo(entries, len(like))).Run(ctx)
}

// indexInfo writes the input of "update-index -z --index-info".
func indexInfo(entries map[string]Entry, idLength int) string {
	var removals, additions strings.Builder
	for path, entry := range entries {
		if entry.Exists() {
			fmt.Fprintf(&additions, "%s\t%s\x00", entry, path)
		} else {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", strings.Repeat("0", idLength), path)
		}
	}
	return removals.String() + additions.String()
}
