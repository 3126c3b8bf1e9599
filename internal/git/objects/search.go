package objects

import (
	"context"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// At returns what each of the trees or commits holds at the path.
func (s Store) At(ctx context.Context, path string, trees ...string) ([]Entry, error) {
	entries := make([]Entry, len(trees))
	for i, tree := range trees {
		record, err := s.git("ls-tree", "-z", "--full-tree", tree, "--", path).Setenv("GIT_LITERAL_PATHSPECS=1").Output(ctx)
		if err != nil {
			return nil, err
		}
		if fields := strings.Fields(record); len(fields) >= 3 { // mode, type, id
			entries[i] = Entry{Mode: fields[0], ID: fields[2]}
		}
	}
	return entries, nil
}

// Versions returns a file as each commit has it that changed it on the way from
// the commit since to one of the tips, newest first.
func (s Store) Versions(ctx context.Context, path, since string, tips []string, most int) ([]Entry, error) {
	commits, err := s.git("rev-list", "--ancestry-path", "--topo-order", "--max-count="+strconv.Itoa(most), "^"+since).
		Args(tips...).Args("--", path).Setenv("GIT_LITERAL_PATHSPECS=1").Lines(ctx)
	if err != nil {
		return nil, err
	}
	return s.At(ctx, path, commits...)
}

// Matching lists the text files of a tree that have a line which matches the extended regular expression.
func (s Store) Matching(ctx context.Context, tree, pattern string) ([]string, error) {
	records, err := s.git("grep", "-l", "-z", "-I", "-E", "--no-color", "--no-recurse-submodules", "-e", pattern, tree, "--").Records(ctx)
	if gitcmd.SaidNo(err) {
		return nil, nil
	}
	for i, record := range records {
		records[i] = strings.TrimPrefix(record, tree+":")
	}
	return records, err
}

// Mentions reports whether a commit that the tips have, and since lacks, has the text in its message.
func (s Store) Mentions(ctx context.Context, text, since string, tips []string) (bool, error) {
	commit, err := s.git("rev-list", "-1", "--fixed-strings", "--grep="+text, "^"+since).Args(tips...).Args("--").Line(ctx)
	return commit != "", err
}

// BranchesWith lists the local and remote branches that contain the commit, by their full names.
func (s Store) BranchesWith(ctx context.Context, commit string) ([]string, error) {
	return s.git("for-each-ref", "--format=%(refname)", "--contains="+commit, "refs/heads", "refs/remotes").Lines(ctx)
}
