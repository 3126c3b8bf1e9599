package supervisor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/worktree"
)

// outside is what a run has no business changing, as fingerprints by name. A
// part that could not be read is nil.
type outside struct {
	files, refs map[string]string
}

// lookOutside reads the user's checkout, their branches and the stash.
func (s *supervisor) lookOutside(ctx context.Context) outside {
	var seen outside
	if refs, err := s.repo.Refs(ctx, "refs/heads", "refs/stash"); err == nil {
		seen.refs = map[string]string{}
		for _, ref := range refs {
			if !strings.HasPrefix(ref.Name, "refs/heads/agentdeck/") { // other tasks move their own
				seen.refs[ref.Name] = ref.ID
			}
		}
	}
	if s.task.Here {
		return seen
	}
	home, err := worktree.NewManager(s.repo, s.store).Home(s.task.Home)
	if err != nil {
		return seen
	}
	if paths, err := home.ChangedPaths(ctx); err == nil {
		seen.files = map[string]string{}
		for _, path := range paths {
			seen.files[path] = "gone"
			if info, err := os.Lstat(filepath.Join(home.Dir, path)); err == nil {
				seen.files[path] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
			}
		}
	}
	return seen
}

// warnOfChanges undoes nothing, since it may have been the user.
func (s *supervisor) warnOfChanges(before, after outside) {
	if files := differing(before.files, after.files); len(files) > 0 {
		s.warn("your checkout changed during the run: " + strings.Join(files[:min(len(files), 10)], ", "))
	}
	for _, ref := range differing(before.refs, after.refs) {
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		was := before.refs[ref]
		now := after.refs[ref]
		switch {
		case !isBranch:
			s.warn("the stash, which all worktrees share, changed during the run")
		case was == "":
			s.warn(fmt.Sprintf("the branch %s was created during the run", branch))
		case now == "":
			s.warn(fmt.Sprintf("the branch %s was deleted during the run; it was at %.10s", branch, was))
		default:
			s.warn(fmt.Sprintf("the branch %s moved during the run, from %.10s to %.10s", branch, was, now))
		}
	}
}

func differing(before, after map[string]string) []string {
	if before == nil || after == nil {
		return nil
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return before[name] == after[name] })
}
