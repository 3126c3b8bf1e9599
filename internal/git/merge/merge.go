// Package merge merges trees with no checkout, either by lines alone or by the
// attributes and drivers of a target branch.
package merge

import (
	"context"
	"strings"
	"sync"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Merger merges in one repository. It is safe for concurrent use.
type Merger struct {
	Objects objects.Store
	// Config is the user's git configuration, by lower-case key.
	Config map[string]string
	// Target is the commit whose attributes apply. With none, every file is
	// merged by lines and no driver runs, so nothing can hide a change.
	Target string
	// Home is the user's working tree, in which a driver expects to find its program.
	Home string

	attributes struct {
		once  sync.Once
		files map[string]string
		err   error
	}
}

// Trees merges the step from base to theirs into ours. Each is a tree or a
// commit, and their history plays no part.
func (m *Merger) Trees(ctx context.Context, base, ours, theirs string) (Result, error) {
	trees, err := m.git("rev-parse", base+"^{tree}", ours+"^{tree}", theirs+"^{tree}").Lines(ctx)
	if err != nil {
		return Result{}, err
	}
	baseTree := trees[0]
	ourTree := trees[1]
	theirTree := trees[2]
	switch {
	case baseTree == ourTree || ourTree == theirTree:
		return Result{Tree: theirTree}, nil
	case baseTree == theirTree:
		return Result{Tree: ourTree}, nil
	}

	// Git 2.39 takes the merge base from history alone, so give it one.
	baseCommit, err := m.wrap(ctx, baseTree)
	if err != nil {
		return Result{}, err
	}
	ourCommit, err := m.wrap(ctx, ourTree, "-p", baseCommit)
	if err != nil {
		return Result{}, err
	}
	theirCommit, err := m.wrap(ctx, theirTree, "-p", baseCommit)
	if err != nil {
		return Result{}, err
	}
	return m.Commits(ctx, ourCommit, theirCommit)
}

// wrap makes a commit of a tree. Fixed dates keep repeated merges from piling up new objects.
func (m *Merger) wrap(ctx context.Context, tree string, parents ...string) (string, error) {
	commit := m.git("commit-tree", "--no-gpg-sign", "-m", "Trial merge", tree).Args(parents...).Config("i18n.commitEncoding=UTF-8")
	for _, who := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		commit.Setenv(who+"_NAME=git-deckent", who+"_EMAIL=merge@git-deckent.invalid", who+"_DATE=@1000000000 +0000")
	}
	return commit.Line(ctx)
}

// Commits merges two commits from the base that their history gives.
func (m *Merger) Commits(ctx context.Context, ours, theirs string) (Result, error) {
	if m.Target != "" {
		return m.byAttributes(ctx, ours, theirs)
	}
	command := m.Objects.WithoutAttributes(mergeTree(ours, theirs)...).Config("merge.default=text", "merge.directoryRenames=false", "merge.renormalize=false")
	// In case info/attributes is read after all.
	for _, key := range append(m.driverKeys(), "merge.union.driver") {
		command.Config(key + "=false")
	}
	return run(ctx, command)
}

// Fingerprint changes with the settings that can change a merge's result.
func (m *Merger) Fingerprint() string {
	parts := []string{m.Config["merge.default"], m.Config["merge.directoryrenames"], m.Config["merge.renormalize"], m.localAttributes()}
	for _, key := range m.driverKeys() {
		parts = append(parts, key, m.Config[key])
	}
	return hashOf(strings.Join(parts, "\x00"))
}

func (m *Merger) git(args ...string) *gitcmd.Command {
	return gitcmd.OnObjects(m.Objects.CommonDir, args...)
}

func mergeTree(ours, theirs string) []string {
	return []string{"merge-tree", "--write-tree", "--messages", "--allow-unrelated-histories", "-z", ours, theirs}
}

func run(ctx context.Context, command *gitcmd.Command) (Result, error) {
	command.Config("merge.renames=true", "merge.renameLimit=7000",
		"merge.conflictStyle=merge", "diff.algorithm=histogram")
	records, err := command.Records(ctx)
	if err == nil && len(records) > 0 {
		return Result{Tree: records[0]}, nil
	}
	// Exit status 1 is also that of a bad revision, which prints no tree.
	if !gitcmd.SaidNo(err) || len(records) < 2 {
		return Result{}, err
	}
	result := Result{Tree: records[0], Conflicts: parseConflicts(records[1:])}
	if result.Clean() {
		return Result{}, err
	}
	return result, nil
}
