package project

import (
	"errors"
	"fmt"
	"os"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

// createBrain hides a folder that it makes, and leaves alone one that is there.
func createBrain(r *runner.Runner, root *os.Root) (File, error) {
	const folder = memory.Dir + "/"
	if present(root, memory.Dir) {
		return File{Path: folder, Action: Kept}, nil
	}
	if err := r.Repo.Exclude(folder); err != nil {
		return File{}, err
	}
	return File{Path: folder, Action: Created}, memory.Open(r.Store, r.Home).Create()
}

func checkBrain(r *runner.Runner) []Check {
	files := memory.Open(r.Store, r.Home)
	if !files.Exists() {
		return []Check{newCheck("brain", false, "there is no "+memory.Dir+" yet", nil)}
	}
	var over error
	lines := files.Lines()
	if lines > memory.TotalLineBudget {
		over = state.Refuse("%d lines, over the budget of %d", lines, memory.TotalLineBudget).
			WithHint("archive the oldest with 'git deckent cleanup --decay'")
	}
	return []Check{
		newCheck("brain", false, "the files in "+memory.Dir+" can be read", errors.Join(files.Read().Problems...)),
		newCheck("budget", false, fmt.Sprintf("%d of %d lines in %s", lines, memory.TotalLineBudget, memory.Dir), over),
	}
}
