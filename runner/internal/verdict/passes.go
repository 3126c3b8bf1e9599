package verdict

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"

	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/leak"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// passRules changes whenever a pass comes to mean more, so that no older one is trusted.
const passRules = 2

// passes is the cache of one tree's passed checks.
type passes struct {
	judge *Judge
	tree  string
	// key is all else that a result depends on. It is empty if that is not known, and nothing is cached then.
	key string
}

// pass is a check's success, as the cache keeps it.
type pass struct {
	Result   state.CheckResult `json:"result"`
	Coverage *float64          `json:"coverage"`
}

// passesOf returns the passes that the commit's tree has earned on this machine.
func (j *Judge) passesOf(ctx context.Context, commit, home string) (passes, error) {
	if len(leak.Find(home, j.Settings.Checks)) > 0 {
		return passes{}, nil
	}
	return j.passesAnywhere(ctx, commit, home)
}

// passesIn returns those that it has earned in an executor with these settings, and in this very image.
func (j *Judge) passesIn(ctx context.Context, place executor.Place, imageID, commit string) (passes, error) {
	if imageID == "" {
		return passes{}, nil
	}
	found, err := j.passesAnywhere(ctx, commit, place.Home)
	found.key += fmt.Sprintf(" %q %#v", imageID, place.Settings)
	return found, err
}

func (j *Judge) passesAnywhere(ctx context.Context, commit, home string) (passes, error) {
	settings := j.Settings
	tree, err := j.Repo.Tree(ctx, commit)
	if err != nil {
		return passes{}, err
	}
	included, err := worktree.NewManager(j.Repo, j.Store).IncludedSum(ctx, home)
	key := fmt.Sprintf("%d %q %q %q %s", passRules, settings.Worktree.Setup, settings.WorktreeCache, settings.CoverageReport, included)
	return passes{judge: j, tree: tree, key: key}, err
}

func (p passes) nameOf(command string) string {
	return fmt.Sprintf("checks/%x", sha256.Sum256(fmt.Appendf(nil, "%s %q %s", p.tree, command, p.key)))
}

// all answers only if every check has passed on the tree, since one check may need what another wrote.
func (p passes) all(checks []config.Check) (Checked, bool) {
	if p.key == "" || p.judge.Fresh {
		return Checked{}, false
	}
	var checked Checked
	for _, check := range checks {
		earlier := state.Cached[pass](p.judge.Store, p.nameOf(check.Command))
		if !earlier.Result.Passed {
			return Checked{}, false
		}
		earlier.Result.Name = check.Name
		earlier.Result.Cached = true
		checked.Results = append(checked.Results, earlier.Result)
		if earlier.Coverage != nil {
			checked.Coverage = earlier.Coverage
		}
	}
	if p.judge.Settings.CoverageReport != "" && checked.Coverage == nil {
		return Checked{}, false
	}
	slog.Debug("cached checks used", "tree", p.tree)
	return checked, true
}

// remember also forgets an earlier pass of a check that has failed now.
func (p passes) remember(checked Checked) {
	if p.key == "" {
		return
	}
	for _, result := range checked.Results {
		remembered := pass{result, checked.Coverage}
		if !result.Passed || checked.CoverageProblem != "" {
			remembered = pass{}
		}
		p.judge.Store.Cache(p.nameOf(result.Command), remembered)
	}
}
