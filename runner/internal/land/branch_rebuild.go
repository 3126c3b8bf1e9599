package land

import (
	"context"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/state"
)

// Rebuild is a branch that is to be built again on another commit.
type Rebuild struct {
	Follower
	Tip, Onto string
	// Fork is the branch's before it is rebuilt.
	Fork Fork
}

// Needed reports whether the branch, measured against its new base, would show work that is not its own.
func (r Rebuild) Needed(ctx context.Context) (bool, error) {
	foreign, err := r.Repo.CountCommits(ctx, r.Fork.Heads, append([]string{r.Onto}, r.Target...))
	if err != nil || foreign == 0 {
		return false, err
	}
	// Someone may have merged the new base in.
	shared, err := r.Repo.MergeBases(ctx, r.Tip, r.Onto)
	if err != nil || len(shared) != 1 {
		return true, err
	}
	trees, err := r.Repo.Trees(ctx, shared[0], r.Fork.Commit)
	return err == nil && trees[0] != trees[1], err
}

// Goal is the tree that a rebuilt branch is to have, and the forms that it then holds.
type Goal struct {
	Tree  string
	Forms []Form
	// Fresh has the tasks of which it holds work that was not published.
	Fresh []*review.Look
}

// AsPublished returns the goal that has just what the branch has now, or nil if that conflicts.
func (r Rebuild) AsPublished(ctx context.Context) (*Goal, error) {
	merged, err := r.Merger.Trees(ctx, r.Fork.Commit, r.Onto, r.Tip)
	if err != nil || !merged.Clean() {
		return nil, err
	}
	forms, err := r.FormsAt(ctx, r.Tip)
	return &Goal{Tree: merged.Tree, Forms: forms}, err
}

// AsTasksStand returns the goal that has the tasks' present work. That is how a resolution or a fix gets there.
func (r Rebuild) AsTasksStand(ctx context.Context) (*Goal, error) {
	forms, err := r.FormsAt(ctx, r.Tip)
	if err != nil {
		return nil, err
	}
	goal := &Goal{Forms: forms}
	for i, form := range forms {
		look := lookOf(r.Looks, form.Task)
		if look == nil {
			return nil, r.NoWorktree(form.Task)
		}
		if look.Tree != form.Tree || look.Base != form.Base {
			forms[i] = Form{Work: workOf(look).Work}
			goal.Fresh = append(goal.Fresh, look)
		}
	}
	all, err := r.sumOf(ctx, r.Onto, forms)
	if err == nil && all.culprit != "" {
		err = r.Conflict(all.culprit, all.conflicts)
	}
	goal.Tree = all.tree
	return goal, err
}

// NoWorktree refuses a move for which a cleaned task is needed.
func (f Follower) NoWorktree(id state.TaskID) error {
	return state.Refuse("%s has not moved: that takes the worktree of task %s", f.Branch, id).WithHint("bring it back with 'git deckent restore %s'", id)
}

// Conflict refuses the move because of a task's conflicts.
func (r Rebuild) Conflict(id state.TaskID, paths []string) error {
	return state.Refuse("%s has not moved: task %s conflicts with its new base in %s", r.Branch, id, Names(paths)).
		WithHint("resolve that with 'git deckent update %s --resolve', then run the same command again", id)
}

// Steps returns the goal as a plan, for a [Builder] to check.
func (r Rebuild) Steps(goal *Goal) []Step {
	looks := slices.Concat(r.Looks, goal.Fresh)
	return []Step{{Look: looks[len(looks)-1], Method: Squash, Tree: goal.Tree}}
}

// Commit copies the branch's commits onto the new base, and returns the last. What
// the copies lack of the goal gets a commit of its own, through the user's hooks.
func (r Rebuild) Commit(ctx context.Context, goal *Goal, builder Builder) (string, error) {
	copies, tree, err := r.copies(ctx, goal.Tree)
	if err != nil {
		return "", err
	}
	builder.Tip, err = r.commitCopies(ctx, copies, r.Onto)
	if err != nil || tree == goal.Tree {
		return builder.Tip, err
	}
	builder.Steps = r.Steps(goal)
	task := builder.Steps[0].Look.Task
	builder.Steps[0].commits = []gitops.NewCommit{{Tree: goal.Tree, Message: message.Signed(task)}}
	Planner{ForPull: true}.finishMessages(builder.Steps[0])
	ends, problems, err := builder.Commit(ctx)
	if err != nil {
		return "", err
	}
	if len(problems) > 0 {
		return "", problems[0].Why
	}
	return ends[0], nil
}

// copies replays the branch's commits, merges aside, and returns the tree in which they end. A commit that conflicts gets the goal's
// version of those files, less what later commits change. It stays even if it is then empty, so that its author does.
func (r Rebuild) copies(ctx context.Context, goal string) (copies []gitops.NewCommit, tree string, err error) {
	commits, err := r.Repo.Commits(ctx, []string{r.Tip}, r.Fork.Heads)
	if err != nil {
		return nil, "", err
	}
	commits = slices.DeleteFunc(commits, func(commit gitops.Commit) bool { return len(commit.Parents) != 1 })
	tree, err = r.Repo.Tree(ctx, r.Onto)
	if err != nil {
		return nil, "", err
	}
	var goals []string
	for i, commit := range slices.Backward(commits) {
		merged, err := r.Merger.Trees(ctx, commit.Parents[0], tree, commit.Tree)
		if err != nil {
			return nil, "", err
		}
		if merged.Clean() && merged.Tree == tree {
			continue
		}
		tree = merged.Tree
		if !merged.Clean() && goals == nil {
			goals, err = r.goalsAt(ctx, commits[:i], goal)
		}
		if !merged.Clean() && err == nil {
			tree, err = r.withFiles(ctx, tree, merged.Paths(), goals[i])
		}
		if err != nil {
			return nil, "", err
		}
		copies = append(copies, gitops.NewCommit{Tree: tree, Like: commit.ID})
	}
	return copies, tree, nil
}

// goalsAt takes the commits, which come newest first, back out of the goal as far as that goes without conflict.
// It returns the goal, and the tree after each step.
func (r Rebuild) goalsAt(ctx context.Context, commits []gitops.Commit, goal string) ([]string, error) {
	goals := []string{goal}
	for _, commit := range commits {
		reverted, err := r.Merger.Trees(ctx, commit.Tree, goal, commit.Parents[0])
		if err != nil {
			return nil, err
		}
		goal, err = r.withFiles(ctx, reverted.Tree, reverted.Paths(), goal)
		if err != nil {
			return nil, err
		}
		goals = append(goals, goal)
	}
	return goals, nil
}
