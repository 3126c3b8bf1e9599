package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	operations "github.com/git-deckent/git-deckent/internal/git/operation"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Checkout is one working tree of a repository.
type Checkout struct {
	Repo   *Repo
	Dir    string
	GitDir string // holds this checkout's own HEAD and index
}

// CheckoutAt opens the checkout whose top folder is dir. It never falls back
// on a repository further up, as git would, and says what is wrong instead.
func (r *Repo) CheckoutAt(dir string) (*Checkout, error) {
	info, err := os.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("its folder is gone")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, errors.New("its folder has been replaced by a symbolic link or a file")
	case dir == r.MainDir:
		return &Checkout{Repo: r, Dir: dir, GitDir: r.CommonDir}, nil
	case dir == r.CommonDir:
		return nil, errors.New("git keeps no record of its working tree; type 'git deckent list' there once, so that it can be found")
	}

	gitDir, err := readLink(filepath.Join(dir, ".git"), "gitdir: ")
	if err != nil {
		return nil, errors.New("its .git file is gone or unreadable")
	}
	if !sameFile(filepath.Dir(gitDir), filepath.Join(r.CommonDir, "worktrees")) {
		return nil, errors.New("its .git file does not point into this repository")
	}
	if back, err := readLink(filepath.Join(gitDir, "gitdir"), ""); err != nil || !sameFile(filepath.Dir(back), dir) {
		return nil, errors.New("git no longer knows it at this path")
	}
	return &Checkout{Repo: r, Dir: dir, GitDir: gitDir}, nil
}

// readLink reads one of the small files in which git keeps a path.
func readLink(file, prefix string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	path, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), prefix)
	if !ok {
		return "", fmt.Errorf("%s holds no path", file)
	}
	return absolute(filepath.Dir(file), path), nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// asUser builds a command that runs as if the user had typed it here.
func (c *Checkout) asUser(args ...string) *gitcmd.Command {
	return gitcmd.InCheckout(c.Dir, c.GitDir, args...)
}

func (c *Checkout) git(args ...string) *gitcmd.Command {
	return c.asUser(args...).Internal()
}

// Resolve returns the commit that rev names here, or "" if it names none.
func (c *Checkout) Resolve(ctx context.Context, rev string) (string, error) {
	return resolve(ctx, c.git, rev+"^{commit}")
}

// Branch returns the branch that is checked out, or "" on a detached HEAD.
func (c *Checkout) Branch(ctx context.Context) (string, error) {
	ref, err := c.git("symbolic-ref", "-q", "HEAD").Line(ctx)
	if gitcmd.SaidNo(err) {
		return "", nil
	}
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// ChangedPaths lists what is modified, staged or untracked. It is quicker than
// a snapshot, and misses what "git status" misses.
func (c *Checkout) ChangedPaths(ctx context.Context) ([]string, error) {
	found, err := c.quickChanges(ctx)
	if err != nil {
		var records []string
		records, err = c.git("status", "--porcelain=v2", "-z", "--untracked-files=normal", "--no-renames").Records(ctx)
		found = parseStatus(records)
	}
	var paths []string
	for _, entry := range found.entries {
		paths = append(paths, entry.path)
	}
	return paths, err
}

// Operation names the git operation that is in progress here, or returns "".
func (c *Checkout) Operation(ctx context.Context) (string, error) {
	for _, op := range []struct{ file, name string }{
		{"rebase-merge", "rebase"},
		{"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
		{"sequencer", "cherry-pick"},
		{"BISECT_LOG", "bisect"},
		{"index.lock", operations.IndexLocked},
	} {
		if _, err := os.Lstat(filepath.Join(c.GitDir, op.file)); err == nil {
			return op.name, nil
		}
	}
	// A reftable takes in the two of those files that are plain refs.
	if _, err := os.Lstat(filepath.Join(c.GitDir, "reftable")); err != nil {
		return "", nil
	}
	if commit, err := c.Resolve(ctx, "CHERRY_PICK_HEAD"); err != nil || commit != "" {
		return "cherry-pick", err
	}
	if commit, err := c.Resolve(ctx, "REVERT_HEAD"); err != nil || commit != "" {
		return "revert", err
	}
	return "", nil
}

// WayOut tells the user how to end the [Checkout.Operation].
func (c *Checkout) WayOut(operation string) string {
	if operation == operations.IndexLocked {
		return "wait for it; if no git is running, remove " + filepath.Join(c.GitDir, "index.lock")
	}
	return "finish or abort it in " + c.Dir
}

// Merging returns the commits that an unfinished merge is bringing in.
func (c *Checkout) Merging() []string {
	data, _ := os.ReadFile(filepath.Join(c.GitDir, "MERGE_HEAD"))
	return strings.Fields(string(data))
}

// Locked reports whether someone has run "git worktree lock" on the checkout.
func (c *Checkout) Locked() bool {
	_, err := os.Lstat(filepath.Join(c.GitDir, "locked"))
	return !errors.Is(err, fs.ErrNotExist)
}

// MadeCommits returns the commits that were created in this checkout, as
// opposed to those that it only moved to, newest first.
func (c *Checkout) MadeCommits(ctx context.Context) ([]string, error) {
	entries, err := c.git("log", "--walk-reflogs", "--no-show-signature", "--no-color", "--format=%H %gs", "HEAD", "--").Lines(ctx)
	var made []string
	for _, entry := range entries {
		if commit, message, _ := strings.Cut(entry, " "); createsCommit(message) {
			made = append(made, commit)
		}
	}
	return made, err
}

// createsCommit reads a reflog message, such as "rebase (pick): Add x".
func createsCommit(message string) bool {
	action, detail, _ := strings.Cut(message, ": ")
	verb, _, _ := strings.Cut(action, " ")
	switch verb {
	case "commit", "revert":
		return true
	case "am":
		return action == "am"
	case "cherry-pick":
		return detail != "fast-forward"
	case "merge", "pull", "rebase":
		for _, step := range []string{"pick", "reword", "edit", "squash", "fixup", "continue", "merge"} {
			if strings.HasSuffix(action, "("+step+")") {
				return true
			}
		}
		return strings.HasPrefix(detail, "Merge made by")
	}
	return false
}
