package land

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/merge"
	"github.com/git-deckent/git-deckent/internal/git/prepared"
	"github.com/git-deckent/git-deckent/internal/git/sharedgit"
	"github.com/git-deckent/git-deckent/internal/landed"
	"github.com/git-deckent/git-deckent/review"
)

// carryCommits keeps or replays the worker's commits if that brings nothing but
// the reviewed work along, and returns the tree that they reach.
func (p Planner) carryCommits(ctx context.Context, step *Step, pending landed.Step, wentBack bool) (string, error) {
	look := step.Look
	committed, err := p.Merger.Trees(ctx, pending.CommitsFrom, p.tree, look.Head)
	if err != nil || !committed.Clean() {
		return p.tree, err
	}
	if leaks, err := look.Checkout.TouchesPrivate(ctx, p.Tip, look.Head); err != nil || leaks {
		return p.tree, err
	}
	if leaks, err := prepared.IsCommitted(ctx, look.Checkout, look.Prepared, p.Tip, look.Head); err != nil || leaks {
		return p.tree, err
	}
	step.WhySquashed, err = p.unfitMessage(ctx, look, pending.Commits, wentBack)
	if err != nil || step.WhySquashed != nil {
		return p.tree, err
	}

	brought, err := p.keepable(ctx, look, pending)
	if err != nil {
		return "", err
	}
	if len(brought) > 0 {
		step.Method = Keep
		step.Carried = pending.Commits
		straight := !slices.ContainsFunc(brought, func(c gitops.Commit) bool { return len(c.Parents) != 1 })
		straight = straight && brought[len(brought)-1].Parents[0] == p.head && brought[0].Tree == committed.Tree
		// A message needs a new commit to go on, and uncommitted work gets one anyway.
		if straight && (p.Message == "" || committed.Tree != step.Tree) {
			step.forward = look.Head
		} else {
			step.commits = []gitops.NewCommit{{Tree: committed.Tree, Merges: look.Head, Message: p.mergeMessage(look)}}
		}
		return committed.Tree, nil
	}
	if p.Message != "" {
		return p.tree, nil // copies keep their own messages
	}

	done, err := replay(ctx, p.Merger, pending.Commits, p.tree)
	if err != nil || !done.reaches(committed.Tree) {
		return p.tree, err
	}
	step.Method = Replay
	step.commits = done.copies
	step.Carried = slices.DeleteFunc(slices.Clone(pending.Commits), func(commit gitops.Commit) bool {
		return !slices.ContainsFunc(done.copies, func(made gitops.NewCommit) bool { return made.Like == commit.ID })
	})
	return committed.Tree, nil
}

// NewMessages returns the messages of the step's commits that are not the worker's own.
func (s Step) NewMessages() (texts []string) {
	for _, commit := range s.commits {
		if commit.Like == "" {
			texts = append(texts, commit.Message)
		}
	}
	return texts
}

// mergeMessage begins as git's own does, since commit linters let that subject through.
func (p Planner) mergeMessage(look *review.Look) string {
	return fmt.Sprintf("Merge branch '%s' into %s\n\n%s", look.Task.Branch, p.Onto, look.Task.Title)
}

// keepable returns the worker's commits, newest first, if they can keep their
// ids: they bring no other commit along, and lack neither hooks nor signatures.
func (p Planner) keepable(ctx context.Context, look *review.Look, pending landed.Step) ([]gitops.Commit, error) {
	repo := p.Finder.Repo
	if contained, err := repo.IsAncestor(ctx, look.Base, p.Tip); err != nil || !contained || p.Rebased {
		return nil, err
	}
	if missing, err := look.Checkout.MissingHooks(ctx); err != nil || missing != "" {
		return nil, err
	}
	if p.missedHooks(ctx, look) {
		return nil, nil
	}
	if unsigned, err := repo.LacksSignatures(ctx, p.Tip, look.Head); err != nil || unsigned {
		return nil, err
	}
	brought, err := repo.Commits(ctx, []string{look.Head}, []string{p.Tip})
	if len(brought) != len(pending.Commits) || slices.ContainsFunc(brought, func(c gitops.Commit) bool { return c.Internal }) {
		return nil, err
	}
	return brought, err
}

// missedHooks reports whether the task's commits may have been made without the user's hooks, which no container has.
func (p Planner) missedHooks(ctx context.Context, look *review.Look) bool {
	hooks := []string{"pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg"}
	return look.Task.Executor != "" && slices.ContainsFunc(hooks, func(name string) bool {
		return sharedgit.MayHaveHook(ctx, p.Finder.Repo, look.Checkout.Dir, name)
	})
}

// replayed is copies of commits, and the tree in which they end.
type replayed struct {
	copies []gitops.NewCommit
	tree   string
	// stopped is true if a commit conflicts. The copies are then of those before it.
	stopped bool
}

// reaches reports whether all of the commits have been copied, and end in the tree.
func (r replayed) reaches(tree string) bool { return !r.stopped && len(r.copies) > 0 && r.tree == tree }

// replay applies the commits to the tree one by one, leaving out merges and those that add nothing.
func replay(ctx context.Context, merger *merge.Merger, commits []gitops.Commit, tree string) (replayed, error) {
	done := replayed{tree: tree}
	for _, commit := range commits {
		if len(commit.Parents) != 1 {
			continue
		}
		merged, err := merger.Trees(ctx, commit.Parents[0], done.tree, commit.Tree)
		if err != nil || !merged.Clean() {
			done.stopped = true
			return done, err
		}
		if merged.Tree != done.tree {
			done.tree = merged.Tree
			done.copies = append(done.copies, gitops.NewCommit{Tree: merged.Tree, Like: commit.ID})
		}
	}
	return done, nil
}
