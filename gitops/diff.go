package gitops

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// FileChange is how one file differs between two trees.
type FileChange struct {
	Path    string `json:"path"`
	OldPath string `json:"oldPath"` // set for a rename
	// Status is git's letter: A added, M modified, D deleted, R renamed, T changed in type.
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
	// OldMode and NewMode are git's, such as 100755 for a program and 120000 for a symbolic
	// link. A side that lacks the file has none. Both are empty if the file is only ever a plain one.
	OldMode string `json:"oldMode,omitempty"`
	NewMode string `json:"newMode,omitempty"`
}

// setModes takes the two modes as a --raw record has them.
func (c *FileChange) setModes(before, after string) {
	const absent, plain = "000000", "100644"
	isNotable := func(mode string) bool { return mode != absent && mode != plain }
	if !isNotable(before) && !isNotable(after) {
		return
	}
	if before != absent {
		c.OldMode = before
	}
	if after != absent {
		c.NewMode = after
	}
}

func (r *Repo) diffTree(from, to string, format ...string) *gitcmd.Command {
	args := slices.Concat(
		[]string{"diff-tree", "-r", "-M", "-l2000", "--indent-heuristic", "--ignore-submodules=none"},
		format, []string{from, to, "--"})
	return r.objectStore().WithoutAttributes(args...).
		Config("core.quotePath=false", "diff.suppressBlankEmpty=false", "core.bigFileThreshold=512m")
}

// Diff lists the files that differ between two trees or commits.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]FileChange, error) {
	records, err := r.diffTree(from, to, "-z", "--raw", "--numstat").Records(ctx)
	if err != nil {
		return nil, err
	}
	return parseDiff(records)
}

// parseDiff reads the --raw records, then the --numstat ones in the same order.
func parseDiff(records []string) ([]FileChange, error) {
	next := func() string {
		if len(records) == 0 {
			return ""
		}
		record := records[0]
		records = records[1:]
		return record
	}

	changes := []FileChange{}
	for len(records) > 0 && strings.HasPrefix(records[0], ":") {
		fields := strings.Fields(next()[1:])
		if len(fields) != 5 {
			return nil, fmt.Errorf("read git's diff: a record has %d fields", len(fields))
		}
		change := FileChange{Status: fields[4][:1], Path: next()}
		change.setModes(fields[0], fields[1])
		if change.Status == "R" {
			change.OldPath = change.Path
			change.Path = next()
		}
		changes = append(changes, change)
	}
	for i := range changes {
		change := &changes[i]
		counts := strings.SplitN(next(), "\t", 3)
		if len(counts) != 3 {
			return nil, fmt.Errorf("read git's diff: no line counts for %q", change.Path)
		}
		if counts[2] == "" { // a rename, whose two paths follow
			next()
			next()
		}
		change.Binary = counts[0] == "-"
		change.Added, _ = strconv.Atoi(counts[0])
		change.Removed, _ = strconv.Atoi(counts[1])
	}
	return changes, nil
}

// WritePatch streams the patch between two trees or commits. With binary set
// it includes binary files, so that "git apply" can reproduce all of it.
func (r *Repo) WritePatch(ctx context.Context, w io.Writer, from, to string, binary bool) error {
	return r.WritePatchInOrder(ctx, w, from, to, binary, nil)
}

// globEscapes makes a path match itself alone, on one line.
var globEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "#", `\#`, "\n", "?")

// WritePatchInOrder is [Repo.WritePatch] that begins with the files named first.
func (r *Repo) WritePatchInOrder(ctx context.Context, w io.Writer, from, to string, binary bool, first []string) error {
	format := []string{"-p", "--full-index"}
	if len(first) > 0 {
		order, err := os.CreateTemp("", "git-deckent-order-")
		if err != nil {
			return err
		}
		defer os.Remove(order.Name())
		for _, path := range first {
			fmt.Fprintln(order, globEscapes.Replace(path))
		}
		if err := order.Close(); err != nil {
			return err
		}
		format = append(format, "-O"+order.Name())
	}
	if binary {
		format = append(format, "--binary")
	}
	return r.diffTree(from, to, format...).Stream(ctx, w)
}

// TreeEntry is a file, symbolic link or submodule in a tree.
type TreeEntry struct {
	Path      string
	ID        string
	Submodule bool
}

// ListTree lists everything in a tree or commit, folders left out.
func (r *Repo) ListTree(ctx context.Context, tree string) ([]TreeEntry, error) {
	records, err := r.git("ls-tree", "-r", "-z", "--full-tree", tree).Records(ctx)
	entries := make([]TreeEntry, 0, len(records))
	for _, record := range records {
		info, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(info); len(fields) == 3 {
			entries = append(entries, TreeEntry{Path: path, ID: fields[2], Submodule: fields[1] == "commit"})
		}
	}
	return entries, err
}

// ReadFile returns a file's content in a tree or commit, or "" if it is not there.
func (r *Repo) ReadFile(ctx context.Context, tree, path string) (string, error) {
	blob, err := resolve(ctx, r.git, tree+":"+path)
	if blob == "" {
		return "", err
	}
	return r.git("cat-file", "-p", blob).Output(ctx)
}
