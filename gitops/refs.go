package gitops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Ref is a reference and the object that it points at.
type Ref struct {
	Name     string // in full, such as refs/heads/main
	ID       string
	Upstream string // the full name of a branch's upstream, if it has one
}

// RefUpdate is one step of [Repo.UpdateRefs].
type RefUpdate struct {
	Name   string
	New    string // empty deletes the ref
	Old    string // if set, the ref must still point here
	Create bool   // the ref must not exist yet
}

// ValidBranch reports whether git accepts name for a branch.
func ValidBranch(name string) bool {
	return name != "HEAD" && !strings.HasPrefix(name, "-") && plumbing.NewBranchReferenceName(name).Validate() == nil
}

// Refs lists the refs that have one of the names, or lie below one.
func (r *Repo) Refs(ctx context.Context, names ...string) ([]Ref, error) {
	if len(names) == 0 {
		return nil, nil
	}
	lines, err := r.git(append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(upstream)", "--"}, names...)...).Lines(ctx)
	if err != nil {
		return nil, err
	}
	refs := make([]Ref, 0, len(lines))
	for _, line := range lines {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 {
			refs = append(refs, Ref{Name: fields[0], ID: fields[1], Upstream: fields[2]})
		}
	}
	return refs, nil
}

// FirstRef returns the first of the named refs that exists, or the zero Ref.
func (r *Repo) FirstRef(ctx context.Context, names ...string) (Ref, error) {
	refs, err := r.Refs(ctx, names...)
	for _, name := range names {
		for _, ref := range refs {
			if ref.Name == name {
				return ref, nil
			}
		}
	}
	return Ref{}, err
}

// FindBranch looks up a local branch, or else a remote one such as origin/main.
func (r *Repo) FindBranch(ctx context.Context, name string) (Ref, error) {
	if !ValidBranch(name) {
		return Ref{}, nil
	}
	return r.FirstRef(ctx, "refs/heads/"+name, "refs/remotes/"+name)
}

// UpdateRefs applies all of the updates or none.
func (r *Repo) UpdateRefs(ctx context.Context, reason string, updates ...RefUpdate) error {
	var script strings.Builder
	for _, u := range updates {
		switch {
		case u.Create:
			fmt.Fprintf(&script, "create %s\x00%s\x00", u.Name, u.New)
		case u.New == "":
			fmt.Fprintf(&script, "delete %s\x00%s\x00", u.Name, u.Old)
		default:
			fmt.Fprintf(&script, "update %s\x00%s\x00%s\x00", u.Name, u.New, u.Old)
		}
	}
	apply := func() error {
		wait := fmt.Sprint(refLockTimeout.Milliseconds())
		return r.git("update-ref", "-m", reason, "-z", "--stdin").
			Config("core.filesRefLockTimeout="+wait, "core.packedRefsTimeout="+wait, "reftable.lockTimeout="+wait).
			Input(script.String()).Run(ctx)
	}
	err := apply()
	if err == nil {
		return nil
	}
	broken := r.breakStaleLocks(updates)
	if !broken {
		return err
	}
	return apply()
}

// refLockTimeout is how long git waits for the lock of a ref, which is held for an instant.
const refLockTimeout = 10 * time.Second

// breakStaleLocks removes the locks that a killed git left on refs that are ours
// alone, and reports whether there were any. A branch's is for the user to remove.
func (r *Repo) breakStaleLocks(updates []RefUpdate) (broken bool) {
	for _, u := range updates {
		lock := filepath.Join(r.CommonDir, u.Name+".lock")
		if info, err := os.Lstat(lock); err == nil && strings.HasPrefix(u.Name, "refs/deckent/") && time.Since(info.ModTime()) >= refLockTimeout {
			if err := os.Remove(lock); err == nil {
				broken = true
			}
		}
	}
	return broken
}

// Trees returns the tree of each commit. A tree stands for itself.
func (r *Repo) Trees(ctx context.Context, commits ...string) ([]string, error) {
	args := []string{"rev-parse"}
	for _, commit := range commits {
		args = append(args, commit+"^{tree}")
	}
	return r.git(args...).Lines(ctx)
}

// Tree returns the tree of one commit.
func (r *Repo) Tree(ctx context.Context, commit string) (string, error) {
	return r.git("rev-parse", commit+"^{tree}").Line(ctx)
}

func resolve(ctx context.Context, git func(...string) *gitcmd.Command, rev string) (string, error) {
	id, err := git("rev-parse", "-q", "--verify", "--end-of-options", rev).Line(ctx)
	if gitcmd.SaidNo(err) {
		return "", nil
	}
	return id, err
}
