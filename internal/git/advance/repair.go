package advance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// EditedError names the files that could not follow the branch, because the
// user has edited their old versions since. All others have followed.
type EditedError struct {
	Paths []string
}

func (e *EditedError) Error() string { return strings.Join(e.Paths, ", ") }

// Repair finishes a move that was cut short, or takes it back, according to the
// commit at which the branch now stands. It may be run any number of times.
func (m Move) Repair(ctx context.Context, now string) error {
	_, err := os.Lstat(m.path(underwayFile))
	underway := err == nil
	switch {
	case underway && now == m.To:
		return m.finish(ctx)
	case underway && now == m.From:
		return m.takeBack(ctx)
	}
	if err := m.end(); err != nil || now != m.To {
		return err
	}
	// This changes nothing, unless the move was begun by a release that moved the branch first.
	return m.Checkout.Advance(ctx, m.From, m.To)
}

// describeOldFiles fills filesIndex with the checkout's index as it was before the move.
func (m Move) describeOldFiles(ctx context.Context) error {
	if err := takeLock(m.Checkout); err != nil {
		return err
	}
	if err := m.copyIndex("index", filesIndex); err != nil {
		return err
	}
	if err := m.git(filesIndex, "read-tree", "-m", "-i", "--no-recurse-submodules", m.To, m.From).Run(ctx); err != nil {
		return err
	}
	m.refresh(ctx, filesIndex)
	return nil
}

// takeBack has only the index to repair, since no file changes before the branch has moved.
func (m Move) takeBack(ctx context.Context) error {
	err := m.describeOldFiles(ctx)
	if err == nil {
		err = m.install(filesIndex)
	}
	if err != nil {
		return errors.Join(err, releaseLock(m.Checkout))
	}
	return m.end()
}

func (m Move) finish(ctx context.Context) error {
	if err := m.describeOldFiles(ctx); err != nil {
		return errors.Join(err, releaseLock(m.Checkout)) // the user needs git to put the index right
	}
	edited, err := m.moveUnedited(ctx)
	if err != nil {
		// The lock stays, or "git commit -a" would take the files that are missing for deleted.
		return fmt.Errorf("%w; until they have, %s holds commits off", err, lockFile(m.Checkout))
	}
	if len(edited) > 0 {
		return errors.Join(&EditedError{Paths: edited}, releaseLock(m.Checkout))
	}
	return m.end()
}

// moveUnedited brings forward every file but those that the user has edited, and returns those.
func (m Move) moveUnedited(ctx context.Context) ([]string, error) {
	written, err := m.Checkout.CompleteTorn(ctx, m.From, m.To)
	if err != nil {
		return nil, err
	}
	changed, err := m.git(filesIndex, "diff-files", "--name-only", "--diff-filter=MT", "--ignore-submodules=all", "-z").Records(ctx)
	if err != nil {
		return nil, err
	}
	edited, err := m.Checkout.Obstacles(ctx, m.From, m.To, changed)
	if err != nil {
		return nil, err
	}
	edited = slices.DeleteFunc(edited, func(path string) bool { return slices.Contains(written, path) })

	// Git leaves a file alone if the index already has its new version.
	if leave := slices.Concat(written, edited); len(leave) > 0 {
		err := m.git(filesIndex, "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", m.To+"^{tree}").
			Setenv("GIT_LITERAL_PATHSPECS=1").Input(gitcmd.JoinEnded(leave, "\x00")).Run(ctx)
		if err != nil {
			return nil, err
		}
	}
	return edited, m.moveFiles(ctx)
}
